<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE xmeml>
<xmeml version="5">
  <sequence id="sequence-1">
    <name>{{project}}</name>
    <duration>{{timeline_length}}</duration>
    <rate><timebase>{{timebase}}</timebase><ntsc>{{ntsc}}</ntsc></rate>
    <timecode>
      <rate><timebase>{{timebase}}</timebase><ntsc>{{ntsc}}</ntsc></rate>
      <string>{{timecode}}</string><frame>{{count}}</frame><displayformat>{{display}}</displayformat>
    </timecode>
    <media>
      <video>
        <format>
          <samplecharacteristics>
            <rate><timebase>{{timebase}}</timebase><ntsc>{{ntsc}}</ntsc></rate>
            <width>{{shown_width}}</width><height>{{height}}</height><pixelaspectratio>square</pixelaspectratio>
          </samplecharacteristics>
        </format>
        <track>
{{#edits}}
{{#picture}}
{{#blend}}
          <transitionitem>
            <rate><timebase>{{timebase}}</timebase><ntsc>{{ntsc}}</ntsc></rate>
            <start>{{start}}</start><end>{{end}}</end><alignment>{{alignment}}</alignment>
            <effect>
              <name>Cross Dissolve</name><effectid>Cross Dissolve</effectid><effectcategory>Dissolve</effectcategory>
              <effecttype>transition</effecttype><mediatype>video</mediatype>
            </effect>
          </transitionitem>
{{/blend}}
{{#media}}
          <clipitem id="picture-{{id}}">
            <name>{{name}}</name>
            <duration>{{media_length}}</duration>
            <rate><timebase>{{timebase}}</timebase><ntsc>{{ntsc}}</ntsc></rate>
            <start>{{start}}</start><end>{{end}}</end><in>{{in}}</in><out>{{out}}</out>
{{#first}}
            <file id="file-{{media_id}}">
              <name>{{file_name}}</name>
              <pathurl>{{url}}</pathurl>
              <rate><timebase>{{timebase}}</timebase><ntsc>{{ntsc}}</ntsc></rate>
              <duration>{{media_length}}</duration>
              <timecode>
                <rate><timebase>{{timebase}}</timebase><ntsc>{{ntsc}}</ntsc></rate>
                <string>{{timecode}}</string><frame>{{count}}</frame><displayformat>{{display}}</displayformat>
{{#reel}}
                <reel><name>{{reel}}</name></reel>
{{/reel}}
              </timecode>
              <media>
                <video/>
{{#has_sound}}
                <audio><channelcount>{{channels}}</channelcount></audio>
{{/has_sound}}
              </media>
            </file>
{{/first}}
{{^first}}
            <file id="file-{{media_id}}"/>
{{/first}}
{{#rotation}}
            <!-- The file asks for this turn itself. Switch the effect on in an editor that shows the picture unturned. -->
            <filter>
              <enabled>FALSE</enabled>
              <effect>
                <name>Basic Motion</name><effectid>basic</effectid><effectcategory>motion</effectcategory>
                <effecttype>motion</effecttype><mediatype>video</mediatype>
                <parameter>
                  <parameterid>rotation</parameterid><name>Rotation</name>
                  <valuemin>-8640</valuemin><valuemax>8640</valuemax><value>{{rotation}}</value>
                </parameter>
              </effect>
            </filter>
{{/rotation}}
{{#comment}}
            <logginginfo><description>{{description}}</description><lognote>{{note}}</lognote></logginginfo>
{{/comment}}
{{#has_sound}}
            <link><linkclipref>picture-{{id}}</linkclipref></link>
{{/has_sound}}
{{#links}}
            <link><linkclipref>sound-{{track}}-{{id}}</linkclipref>{{#stereo}}<groupindex>1</groupindex>{{/stereo}}</link>
{{/links}}
          </clipitem>
{{/media}}
{{/picture}}
{{/edits}}
        </track>
      </video>
      <audio>
{{#sounds}}
        <track>
{{#edits}}
{{#media}}
          <clipitem id="sound-{{track}}-{{id}}">
            <name>{{name}}</name>
            <duration>{{media_length}}</duration>
            <rate><timebase>{{timebase}}</timebase><ntsc>{{ntsc}}</ntsc></rate>
            <start>{{start}}</start><end>{{end}}</end><in>{{in}}</in><out>{{out}}</out>
            <file id="file-{{media_id}}"/>
            <sourcetrack><mediatype>audio</mediatype><trackindex>{{track}}</trackindex></sourcetrack>
            <link><linkclipref>picture-{{id}}</linkclipref></link>
{{#links}}
            <link><linkclipref>sound-{{track}}-{{id}}</linkclipref>{{#stereo}}<groupindex>1</groupindex>{{/stereo}}</link>
{{/links}}
          </clipitem>
{{/media}}
{{/edits}}
{{#stereo}}
          <outputchannelindex>{{track}}</outputchannelindex>
{{/stereo}}
        </track>
{{/sounds}}
      </audio>
    </media>
{{#edits}}
{{#marker}}
    <marker><name>{{name}}</name><in>{{start}}</in><out>{{end}}</out></marker>
{{/marker}}
{{/edits}}
  </sequence>
</xmeml>
