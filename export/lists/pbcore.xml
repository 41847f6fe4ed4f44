<?xml version="1.0" encoding="UTF-8"?>
<pbcoreDescriptionDocument xmlns="http://www.pbcore.org/PBCore/PBCoreNamespace.html">
{{#date}}
  <pbcoreAssetDate dateType="created">{{date}}</pbcoreAssetDate>
{{/date}}
  <pbcoreIdentifier source="File name">{{file_name}}</pbcoreIdentifier>
{{#reel}}
  <pbcoreIdentifier source="Reel">{{reel}}</pbcoreIdentifier>
{{/reel}}
  <pbcoreTitle titleType="Program">{{programme}}</pbcoreTitle>
  <pbcoreDescription descriptionType="Shot List">{{summary}}</pbcoreDescription>
{{#rights}}
  <pbcoreRightsSummary>
    <rightsSummary>{{rights}}</rightsSummary>
  </pbcoreRightsSummary>
{{/rights}}
  <pbcoreInstantiation>
    <instantiationIdentifier source="File name">{{file_name}}</instantiationIdentifier>
{{#media_type}}
    <instantiationDigital>{{media_type}}</instantiationDigital>
{{/media_type}}
    <instantiationLocation>{{location}}</instantiationLocation>
    <instantiationMediaType>Moving Image</instantiationMediaType>
{{#timecode}}
    <instantiationTimeStart>{{timecode}}</instantiationTimeStart>
{{/timecode}}
{{#duration}}
    <instantiationDuration>{{duration}}</instantiationDuration>
{{/duration}}
    <instantiationEssenceTrack>
      <essenceTrackType>Video</essenceTrackType>
{{#codec}}
      <essenceTrackEncoding>{{codec}}</essenceTrackEncoding>
{{/codec}}
      <essenceTrackFrameRate unitsOfMeasure="fps">{{frame_rate}}</essenceTrackFrameRate>
{{#width}}
      <essenceTrackFrameSize>{{width}}x{{height}}</essenceTrackFrameSize>
{{/width}}
    </instantiationEssenceTrack>
  </pbcoreInstantiation>
{{#shots}}
  <pbcorePart partType="Shot" startTime="{{start}}" endTime="{{end}}">
    <pbcoreIdentifier source="Shot number">{{number}}</pbcoreIdentifier>
    <pbcoreTitle>{{name}}</pbcoreTitle>
    <pbcoreDescription>{{comment}}</pbcoreDescription>
{{#timecode}}
    <pbcoreAnnotation annotationType="Source timecode in">{{timecode_in}}</pbcoreAnnotation>
    <pbcoreAnnotation annotationType="Source timecode out">{{timecode_out}}</pbcoreAnnotation>
{{/timecode}}
  </pbcorePart>
{{/shots}}
{{#segments}}
  <pbcorePart partType="Segment" startTime="{{start}}" endTime="{{end}}">
    <pbcoreIdentifier source="Segment number">{{number}}</pbcoreIdentifier>
    <pbcoreTitle>{{name}}</pbcoreTitle>
    <pbcoreDescription/>
  </pbcorePart>
{{/segments}}
</pbcoreDescriptionDocument>
