# The Debian package depends on all that its programs load, and works unpacked anywhere.
source "$SHOTSEG_SOURCE/tests/packaging/common.sh"

dpkg-deb --extract "$made/shotseg.deb" root
segments root/usr/bin/shotseg
for file in include/shotseg.h share/man/man1/shotseg.1.gz share/bash-completion/completions/shotseg \
    share/doc/shotseg/copyright share/shotseg/slurm/submit; do
    [ -s "root/usr/$file" ] || fail "$file is not in the package"
done

depends=$(dpkg-deb --field "$made/shotseg.deb" Depends)
needed=$(objdump -p root/usr/bin/* root/usr/lib/libshotseg.so | awk '$1 == "NEEDED" { print $2 }' | sort -u)
[[ $needed == *libavcodec* ]] || fail "no libraries found"
for library in $needed; do
    package=$(dpkg-query --search "*/$(cc -print-multiarch)/$library" | sed -n '1s/:.*//p')
    [[ ", $depends " == *", $package"[\ ,]* ]] || fail "$package, for $library, is not in: $depends"
done
apt-get --simulate install "$made/shotseg.deb" >/dev/null
