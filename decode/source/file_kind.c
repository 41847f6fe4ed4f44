#include "decode/source/file_kind.h"

#include <libavformat/avformat.h>

bool ss_named_as_image(const char *path) {
    return av_match_ext(path, "dpx,cin,tif,tiff,dng,exr,hdr,png,jpg,jpeg,jpe,jfif,jls,jp2,j2k,j2c,jxl,bmp,tga,pcx,ppm,"
                              "pgm,pbm,pam,pnm,pfm,sgi,webp,psd,ico,heic,heif,avif,qoi,thm,cr2,cr3,nef,arw");
}

bool ss_named_as_video(const char *path) {
    return av_match_ext(path, "mp4,m4v,mov,qt,3gp,3g2,f4v,mj2,mkv,webm,avi,divx,wmv,asf,dvr-ms,wtv,flv,ogv,ogm,rm,rmvb,"
                              "mpg,mpeg,mpe,m1v,m2v,mpv,vob,vro,mod,tod,ts,m2t,m2ts,mts,trp,mxf,gxf,lxf,dv,dif,y4m,nut,"
                              "ivf,h264,264,h265,265,hevc,mjpeg,mjpg,r3d,braw");
}
