<?xml version="1.0" encoding="UTF-8"?>
<mlt LC_NUMERIC="C" version="7.0.0" title="{{project}}" producer="main_bin">
  <profile description="{{width}}x{{height}}" width="{{width}}" height="{{height}}" progressive="1"
           sample_aspect_num="{{aspect_num}}" sample_aspect_den="{{aspect_den}}"
           display_aspect_num="{{shape_num}}" display_aspect_den="{{shape_den}}"
           frame_rate_num="{{rate_num}}" frame_rate_den="{{rate_den}}" colorspace="{{matrix}}"/>
  <producer id="source" in="0" out="{{media_last}}">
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
    <property name="kdenlive:id">2</property>
  </producer>
  <playlist id="main_bin">
    <property name="xml_retain">1</property>
    <property name="kdenlive:docproperties.version">1.04</property>
    <property name="kdenlive:docproperties.guides">{{guides}}</property>
{{#has_sound}}
    <property name="kdenlive:docproperties.groups">{{groups}}</property>
{{/has_sound}}
    <entry producer="source" in="0" out="{{media_last}}"/>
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
  <producer id="shot{{number}}" in="0" out="{{media_last}}">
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
    <property name="kdenlive:id">2</property>
    <property name="shotcut:caption">{{name}}</property>
{{#comment}}
    <property name="shotcut:comment">{{comment}}</property>
{{/comment}}
  </producer>
{{/edits}}
  <playlist id="picture">
    <property name="shotcut:video">1</property>
    <property name="shotcut:name">V1</property>
{{#edits}}
{{#gap}}
    <blank length="{{gap}}"/>
{{/gap}}
    <entry producer="shot{{number}}" in="{{in}}" out="{{last}}"/>
{{/edits}}
  </playlist>
{{#has_sound}}
  <!-- One for all shots: MLT seeks sound only to within milliseconds, which would click at the cuts. -->
  <producer id="source_sound" in="0" out="{{media_last}}">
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
    <property name="kdenlive:id">2</property>
  </producer>
  <playlist id="sound">
    <property name="shotcut:audio">1</property>
    <property name="shotcut:name">A1</property>
    <property name="kdenlive:audio_track">1</property>
{{#edits}}
{{#gap}}
    <blank length="{{gap}}"/>
{{/gap}}
    <entry producer="source_sound" in="{{in}}" out="{{last}}"/>
{{/edits}}
  </playlist>
{{/has_sound}}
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
{{#has_sound}}
    <track producer="sound" hide="video"/>
{{/has_sound}}
    <track producer="picture" hide="audio"/>
{{#has_sound}}
    <transition id="mix">
      <property name="a_track">0</property>
      <property name="b_track">1</property>
      <property name="mlt_service">mix</property>
      <property name="always_active">1</property>
      <property name="sum">1</property>
      <property name="internal_added">237</property>
    </transition>
{{/has_sound}}
  </tractor>
</mlt>
