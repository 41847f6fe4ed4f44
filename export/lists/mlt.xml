<?xml version="1.0" encoding="UTF-8"?>
<mlt LC_NUMERIC="C" version="7.0.0" title="{{project}}" producer="main_bin">
  <profile description="{{width}}x{{height}}" width="{{width}}" height="{{height}}" progressive="1"
           sample_aspect_num="{{aspect_num}}" sample_aspect_den="{{aspect_den}}"
           display_aspect_num="{{shape_num}}" display_aspect_den="{{shape_den}}"
           frame_rate_num="{{rate_num}}" frame_rate_den="{{rate_den}}" colorspace="{{matrix}}"/>
{{#videos}}
  <producer id="source{{media_id}}" in="0" out="{{media_last}}">
    <property name="length">{{media_length}}</property>
    <property name="resource">{{resource}}</property>
    <property name="mlt_service">{{service}}</property>
{{#speed}}
    <property name="warp_speed">{{speed}}</property>
    <property name="warp_resource">{{path}}</property>
{{/speed}}
{{#streams}}
    <property name="video_index">{{video_index}}</property>
    <property name="audio_index">{{audio_index}}</property>
{{/streams}}
    <property name="kdenlive:id">{{bin_id}}</property>
  </producer>
{{/videos}}
  <playlist id="main_bin">
    <property name="xml_retain">1</property>
    <property name="kdenlive:docproperties.version">1.04</property>
    <property name="kdenlive:docproperties.guides">{{guides}}</property>
{{#any_sound}}
    <property name="kdenlive:docproperties.groups">{{groups}}</property>
{{/any_sound}}
{{#videos}}
    <entry producer="source{{media_id}}" in="0" out="{{media_last}}"/>
{{/videos}}
  </playlist>
  <producer id="black" in="0" out="{{timeline_last}}">
    <property name="length">{{timeline_length}}</property>
    <property name="resource">black</property>
    <property name="mlt_service">color</property>
    <property name="set.test_audio">0</property>
  </producer>
  <playlist id="black_track">
    <entry producer="black" in="0" out="{{timeline_last}}"/>
  </playlist>
{{#edits}}
{{#media}}
  <producer id="shot{{id}}" in="0" out="{{media_last}}">
    <property name="length">{{media_length}}</property>
    <property name="resource">{{resource}}</property>
    <property name="mlt_service">{{service}}</property>
{{#speed}}
    <property name="warp_speed">{{speed}}</property>
    <property name="warp_resource">{{path}}</property>
{{/speed}}
{{#streams}}
    <property name="video_index">{{video_index}}</property>
{{/streams}}
    <property name="audio_index">-1</property>
    <property name="kdenlive:id">{{bin_id}}</property>
    <property name="shotcut:caption">{{name}}</property>
{{#comment}}
    <property name="shotcut:comment">{{comment}}</property>
{{/comment}}
  </producer>
{{/media}}
{{/edits}}
  <playlist id="picture">
    <property name="shotcut:video">1</property>
    <property name="shotcut:name">V1</property>
{{#edits}}
{{#gap}}
    <blank length="{{gap}}"/>
{{/gap}}
    <entry producer="shot{{id}}" in="{{in}}" out="{{last}}"/>
{{/edits}}
  </playlist>
{{#any_sound}}
  <!-- One for all of a video's shots: MLT seeks sound only to within milliseconds, which would click at the cuts. -->
{{#videos}}
{{#has_sound}}
  <producer id="sound{{media_id}}" in="0" out="{{media_last}}">
    <property name="length">{{media_length}}</property>
    <property name="resource">{{resource}}</property>
    <property name="mlt_service">{{service}}</property>
{{#speed}}
    <property name="warp_speed">{{speed}}</property>
    <property name="warp_resource">{{path}}</property>
{{/speed}}
    <property name="video_index">-1</property>
{{#streams}}
    <property name="audio_index">{{audio_index}}</property>
{{/streams}}
    <property name="kdenlive:id">{{bin_id}}</property>
  </producer>
{{/has_sound}}
{{/videos}}
  <playlist id="sound">
    <property name="shotcut:audio">1</property>
    <property name="shotcut:name">A1</property>
    <property name="kdenlive:audio_track">1</property>
{{#edits}}
{{#gap}}
    <blank length="{{gap}}"/>
{{/gap}}
{{#media}}
{{#has_sound}}
    <entry producer="sound{{media_id}}" in="{{in}}" out="{{last}}"/>
{{/has_sound}}
{{^has_sound}}
    <blank length="{{length}}"/>
{{/has_sound}}
{{/media}}
{{/edits}}
  </playlist>
{{/any_sound}}
  <tractor id="timeline" in="0" out="{{timeline_last}}">
    <property name="shotcut">1</property>
    <properties name="shotcut:markers">
{{#edits}}
{{#marker}}
      <properties name="{{index}}">
        <property name="text">{{name}}</property>
        <property name="start">{{start}}</property>
        <property name="end">{{last}}</property>
        <property name="color">#f0a030</property>
      </properties>
{{/marker}}
{{/edits}}
    </properties>
    <track producer="black_track"/>
{{#any_sound}}
    <track producer="sound" hide="video"/>
{{/any_sound}}
    <track producer="picture" hide="audio"/>
{{#any_sound}}
    <transition id="mix">
      <property name="a_track">0</property>
      <property name="b_track">1</property>
      <property name="mlt_service">mix</property>
      <property name="always_active">1</property>
      <property name="sum">1</property>
      <property name="internal_added">237</property>
    </transition>
{{/any_sound}}
  </tractor>
</mlt>
