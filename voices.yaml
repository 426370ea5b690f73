# The checkout's own voices. docs/config.md describes every key.
recognizer: {model: small}

voices:
  narrator:
    engine: openjtalk
    language: ja
    probes: probes/ja.yaml
    volume: 0.38  # a lower pitch has higher peaks, which would pass full scale
    styles:
      neutral:
      joy: {half_tone: 3, speed: 1.1}
      calm: {half_tone: -2, speed: 0.85}

  announcer:
    engine: openjtalk
    language: ja
    probes: probes/ja.yaml
    volume: 0.38  # a lower pitch has higher peaks, which would pass full scale
    half_tone: -4
    styles:
      neutral:
      urgent: {half_tone: -2, speed: 1.15}

  ljspeech:
    engine: piper
    model: en_US-ljspeech-medium
    language: en
    probes: probes/en.yaml
    styles:
      neutral:
      slow: {length_scale: 1.35}

  john:
    engine: piper
    model: en_US-john-medium
    language: en
    probes: probes/en.yaml
