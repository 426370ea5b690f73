# Written by `pytest --voices-update`.
features: 1
format: 1
recognizer: small
recognizer_digest: 1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b
styles:
  neutral:
    freedom: 24
    measure: prosody
    probes:
      coffee:
        features: {brightness: -13.41, dynamics: 4.22, ending: 0.11, integrity.lead: 0.02, loudness: -14.53, pace: 228.26, pitch: 14.74, quality.click: 2.53, quality.final_level: -8.98, quality.noise: -48.0, quality.periodicity: 23.35, quality.ripple: 0.4, quality.treble: -14.53, range: 7.23, softness: -7.24}
        takes: 3
        text: Would you like some more coffee?
        timbre: [10.7, 0.0, 0.2, -4.5, -1.3, -0.5, -3.2, -0.2, -2.0, -1.0, -1.5, -0.9, -1.1, -1.4, -1.0, -0.8, -0.3, -0.6, 0.2, -0.2, 0.1, 0.2, 0.0, -0.3]
      confirm:
        features: {brightness: -9.86, dynamics: 5.35, ending: 0.13, integrity.lead: 0.01, loudness: -19.85, pace: 190.17, pitch: 11.03, quality.click: 2.27, quality.final_level: -5.35, quality.noise: -48.0, quality.periodicity: 24.74, quality.ripple: 0.78, quality.treble: -23.94, range: 6.65, softness: -9.28}
        takes: 3
        text: I will check that for you.
        timbre: [10.2, -1.9, 1.9, -2.5, -2.3, -1.7, -2.4, 0.7, -2.0, 0.1, -1.4, -0.1, -0.7, -0.8, -0.9, -0.6, 0.0, -1.2, 0.1, -0.7, -0.3, -0.2, -0.2, -0.3]
      farewell:
        features: {brightness: -8.74, dynamics: 5.74, ending: 0.1, integrity.lead: 0.01, loudness: -18.21, pace: 185.92, pitch: 15.75, quality.click: 5.57, quality.final_level: -3.03, quality.noise: -48.0, quality.periodicity: 22.82, quality.ripple: 0.69, quality.treble: -9.97, range: 6.73, softness: -9.89}
        takes: 3
        text: Have a safe trip home.
        timbre: [9.6, -2.1, -0.1, -3.6, -2.7, -0.7, -2.6, 0.3, -1.6, -1.2, -1.7, -0.4, -1.1, -1.1, -1.0, -0.6, 0.0, -0.7, 0.2, 0.0, 0.2, 0.1, 0.1, -0.1]
      hello:
        features: {brightness: -10.71, dynamics: 5.18, ending: 0.13, integrity.lead: 0.03, loudness: -15.04, pace: 196.69, pitch: 16.03, quality.click: 1.83, quality.final_level: -8.1, quality.noise: -48.0, quality.periodicity: 26.11, quality.ripple: 1.14, quality.treble: -33.35, range: 9.89, softness: -10.12}
        takes: 3
        text: Hello there.
        timbre: [10.9, -1.6, -0.9, -5.2, -1.7, -0.2, -3.6, 0.7, -1.8, -0.9, -1.5, -0.6, -1.6, -1.0, -0.7, -0.8, 0.3, -0.5, 0.5, 0.0, 0.5, 0.2, 0.0, -0.1]
      invitation:
        features: {brightness: -9.37, dynamics: 5.53, ending: 0.2, integrity.lead: 0.01, loudness: -16.93, pace: 187.81, pitch: 15.11, quality.click: 1.87, quality.final_level: 0.74, quality.noise: -48.0, quality.periodicity: 25.27, quality.ripple: 0.82, quality.treble: -28.64, range: 4.49, softness: -8.2}
        takes: 3
        text: Are you ready to go?
        timbre: [9.9, -3.1, 1.0, -3.6, -2.7, -1.1, -2.9, 0.2, -2.6, 0.1, -2.2, -1.2, -0.9, -1.5, -1.3, -1.0, -0.2, -1.0, 0.3, -0.1, 0.4, 0.5, 0.3, 0.0]
      morning:
        features: {brightness: -11.93, dynamics: 5.67, ending: 0.07, integrity.lead: 0.02, loudness: -18.99, pace: 201.23, pitch: 7.76, quality.click: 2.3, quality.final_level: -2.9, quality.noise: -48.0, quality.periodicity: 23.56, quality.ripple: 0.7, quality.treble: -33.65, range: 6.95, softness: -6.25}
        takes: 3
        text: Good morning everyone.
        timbre: [14.4, -0.7, 2.2, -2.4, -1.6, -0.4, -2.3, 0.2, -0.4, -0.5, -0.7, 0.4, -0.5, -0.5, -0.4, -0.5, -0.1, -0.6, -0.2, -0.2, -0.2, -0.2, -0.2, -0.3]
      price:
        features: {brightness: -12.24, dynamics: 4.76, ending: 0.12, integrity.lead: 0.02, loudness: -16.86, pace: 189.09, pitch: 13.05, quality.click: 1.9, quality.final_level: -2.99, quality.noise: -48.0, quality.periodicity: 22.81, quality.ripple: 0.72, quality.treble: -14.0, range: 10.31, softness: -10.03}
        takes: 3
        text: Your total is fifteen dollars.
        timbre: [10.3, -0.3, 1.3, -5.0, -1.8, -0.7, -2.9, -0.7, -1.3, -0.3, -1.9, -0.2, -1.1, -0.7, -0.8, -0.4, 0.1, -0.8, 0.2, -0.5, 0.0, -0.1, -0.1, -0.2]
      question:
        features: {brightness: -11.59, dynamics: 5.97, ending: 0.09, integrity.lead: 0.02, loudness: -16.09, pace: 204.64, pitch: 15.97, quality.click: 1.83, quality.final_level: -11.02, quality.noise: -48.0, quality.periodicity: 22.76, quality.ripple: 0.62, quality.treble: -17.97, range: 10.11, softness: -9.72}
        takes: 3
        text: Do you have any questions?
        timbre: [8.6, -1.4, 2.4, -2.6, -4.2, -1.7, -2.0, -0.3, -2.7, -0.6, -1.9, -0.7, -0.4, -1.3, -0.5, 0.1, 0.4, -0.1, 0.2, -0.5, 0.0, -0.3, -0.1, -0.2]
      stop:
        features: {brightness: -13.58, dynamics: 5.02, ending: 0.12, integrity.lead: 0.01, loudness: -14.49, pace: 193.6, pitch: 9.25, quality.click: 4.83, quality.final_level: -6.29, quality.noise: -48.0, quality.periodicity: 23.29, quality.ripple: 0.68, quality.treble: -14.04, range: 11.23, softness: -7.72}
        takes: 3
        text: Please wait a moment.
        timbre: [10.7, 2.6, 2.0, -3.3, -1.9, -0.1, -3.2, -1.0, -0.7, -1.0, -1.0, -0.1, -0.6, -0.5, -0.4, -0.1, 0.4, -0.3, 0.2, -0.1, -0.3, -0.3, -0.3, -0.5]
      thanks:
        features: {brightness: -10.75, dynamics: 5.69, ending: 0.16, integrity.lead: 0.02, loudness: -19.05, pace: 213.3, pitch: 11.58, quality.click: 2.7, quality.final_level: 1.64, quality.noise: -48.0, quality.periodicity: 24.15, quality.ripple: 1.23, quality.treble: -32.53, range: 9.78, softness: -10.56}
        takes: 3
        text: Thank you for calling.
        timbre: [11.7, -0.5, 0.8, -5.8, -1.8, -0.2, -2.0, -0.3, -1.2, -0.7, -1.6, -0.2, -1.3, -0.6, -0.7, -0.6, 0.1, -0.8, 0.2, -0.4, 0.2, 0.0, 0.0, 0.0]
      time:
        features: {brightness: -12.99, dynamics: 4.67, ending: 0.11, integrity.lead: 0.01, loudness: -17.09, pace: 210.2, pitch: 12.6, quality.click: 3.7, quality.final_level: -2.01, quality.noise: -48.0, quality.periodicity: 22.1, quality.ripple: 0.75, quality.treble: -10.96, range: 5.97, softness: -4.66}
        takes: 3
        text: The next train leaves in 20 minutes.
        timbre: [8.8, 1.5, 3.9, -3.0, -4.2, -0.6, -2.2, -0.7, -2.0, 0.4, -1.4, -0.7, -0.6, -1.8, -0.4, -0.8, -0.7, -0.8, -0.6, -0.7, 0.0, -0.2, 0.0, -0.1]
      weather:
        features: {brightness: -11.25, dynamics: 5.03, ending: 0.14, integrity.lead: 0.02, loudness: -16.03, pace: 205.89, pitch: 10.98, quality.click: 3.0, quality.final_level: -0.87, quality.noise: -47.93, quality.periodicity: 24.6, quality.ripple: 0.47, quality.treble: -17.25, range: 6.54, softness: -10.06}
        takes: 3
        text: The weather is nice today.
        timbre: [10.2, -1.8, 2.2, -3.3, -2.8, -2.0, -1.8, 0.8, -1.7, 0.5, -1.5, 0.0, -0.5, -1.3, -0.5, -0.6, -0.1, -1.1, -0.4, -0.8, -0.5, -0.3, -0.3, -0.3]
    spread: {brightness: 0.442, dynamics: 0.421, ending: 0.028, integrity.lead: 0.007, loudness: 0.933, pace: 2.496, pitch: 0.766, quality.click: 2.313, quality.final_level: 1.252, quality.noise: 0.033, quality.periodicity: 0.544, quality.ripple: 0.183, quality.treble: 1.497, range: 1.052, softness: 0.918,
      timbre: 0.564}
  slow:
    distance: 3.282
    freedom: 24
    measure: prosody
    probes:
      coffee:
        features: {brightness: -12.17, dynamics: 4.59, ending: 0.13, integrity.lead: 0.02, loudness: -15.52, pace: 205.06, pitch: 13.39, quality.click: 3.57, quality.final_level: -8.72, quality.noise: -48.0, quality.periodicity: 23.51, quality.ripple: 0.62, quality.treble: -12.51, range: 7.42, softness: -7.51}
        takes: 3
        text: Would you like some more coffee?
        timbre: [11.1, -0.3, 0.1, -4.8, -1.1, -0.3, -3.0, 0.0, -1.9, -0.9, -1.3, -0.7, -1.2, -1.3, -1.0, -0.9, -0.3, -0.8, 0.0, -0.3, -0.1, 0.0, -0.1, -0.2]
      confirm:
        features: {brightness: -9.64, dynamics: 5.63, ending: 0.14, integrity.lead: 0.01, loudness: -19.08, pace: 169.85, pitch: 11.96, quality.click: 2.3, quality.final_level: -4.62, quality.noise: -48.0, quality.periodicity: 25.4, quality.ripple: 0.82, quality.treble: -23.61, range: 7.1, softness: -9.49}
        takes: 3
        text: I will check that for you.
        timbre: [9.8, -1.9, 1.7, -2.8, -2.5, -1.4, -2.7, 0.5, -2.1, 0.1, -1.5, -0.3, -0.6, -0.9, -1.0, -0.7, -0.1, -1.3, 0.0, -0.6, -0.3, -0.2, -0.1, -0.1]
      farewell:
        features: {brightness: -8.53, dynamics: 5.92, ending: 0.13, integrity.lead: 0.03, loudness: -15.9, pace: 161.37, pitch: 14.75, quality.click: 4.2, quality.final_level: -4.5, quality.noise: -48.0, quality.periodicity: 22.91, quality.ripple: 0.73, quality.treble: -8.19, range: 6.5, softness: -9.29}
        takes: 3
        text: Have a safe trip home.
        timbre: [10.1, -1.7, -0.4, -3.9, -2.5, -0.4, -2.6, 0.3, -1.6, -1.2, -1.5, -0.4, -1.2, -1.2, -1.0, -0.7, -0.1, -0.7, 0.1, 0.0, 0.3, 0.2, 0.2, 0.0]
      hello:
        features: {brightness: -9.6, dynamics: 4.96, ending: 0.18, integrity.lead: 0.02, loudness: -15.07, pace: 172.74, pitch: 16.59, quality.click: 1.9, quality.final_level: -7.45, quality.noise: -48.0, quality.periodicity: 25.91, quality.ripple: 1.04, quality.treble: -32.2, range: 8.36, softness: -11.26}
        takes: 3
        text: Hello there.
        timbre: [10.4, -2.2, -1.2, -5.4, -1.7, -0.2, -3.8, 0.6, -2.0, -0.7, -1.7, -0.7, -1.7, -1.0, -0.6, -0.7, 0.4, -0.4, 0.7, 0.0, 0.6, 0.2, 0.0, -0.1]
      invitation:
        features: {brightness: -9.39, dynamics: 5.4, ending: 0.18, integrity.lead: 0.02, loudness: -17.33, pace: 167.37, pitch: 14.92, quality.click: 2.23, quality.final_level: 2.13, quality.noise: -48.0, quality.periodicity: 25.63, quality.ripple: 0.73, quality.treble: -27.71, range: 5.65, softness: -8.56}
        takes: 3
        text: Are you ready to go?
        timbre: [9.3, -2.6, 1.1, -3.3, -3.3, -1.1, -2.9, 0.5, -2.6, -0.1, -2.1, -1.2, -0.8, -1.6, -1.2, -0.9, 0.0, -0.8, 0.3, -0.1, 0.3, 0.4, 0.2, 0.0]
      morning:
        features: {brightness: -11.81, dynamics: 5.37, ending: 0.09, integrity.lead: 0.05, loudness: -18.39, pace: 177.64, pitch: 7.4, quality.click: 2.6, quality.final_level: -2.69, quality.noise: -48.0, quality.periodicity: 24.0, quality.ripple: 0.64, quality.treble: -32.33, range: 8.92, softness: -6.53}
        takes: 3
        text: Good morning everyone.
        timbre: [14.4, -0.5, 1.8, -2.6, -1.5, -0.4, -2.4, 0.2, -0.3, -0.6, -0.8, 0.4, -0.7, -0.5, -0.3, -0.6, 0.0, -0.7, -0.1, -0.2, 0.0, -0.1, 0.0, -0.2]
      price:
        features: {brightness: -11.85, dynamics: 4.35, ending: 0.12, integrity.lead: 0.02, loudness: -17.38, pace: 165.05, pitch: 12.95, quality.click: 3.07, quality.final_level: -5.73, quality.noise: -48.0, quality.periodicity: 22.68, quality.ripple: 0.59, quality.treble: -11.93, range: 10.94, softness: -9.79}
        takes: 3
        text: Your total is fifteen dollars.
        timbre: [10.7, -0.3, 1.6, -5.3, -1.8, -0.5, -3.0, -0.6, -1.3, 0.0, -1.9, -0.2, -1.1, -0.8, -0.7, -0.4, 0.1, -0.8, 0.3, -0.5, 0.0, -0.1, -0.1, -0.2]
      question:
        features: {brightness: -10.86, dynamics: 6.61, ending: 0.16, integrity.lead: 0.02, loudness: -16.06, pace: 183.67, pitch: 15.19, quality.click: 2.27, quality.final_level: -12.23, quality.noise: -48.0, quality.periodicity: 23.2, quality.ripple: 0.56, quality.treble: -18.12, range: 9.3, softness: -7.39}
        takes: 3
        text: Do you have any questions?
        timbre: [8.9, -1.0, 2.5, -2.2, -3.6, -1.4, -1.6, -0.4, -2.4, -0.7, -1.8, -0.8, -0.5, -1.3, -0.7, 0.0, 0.0, -0.4, 0.3, -0.2, 0.3, 0.0, 0.0, -0.3]
      stop:
        features: {brightness: -13.38, dynamics: 4.67, ending: 0.15, integrity.lead: 0.02, loudness: -15.21, pace: 163.73, pitch: 9.14, quality.click: 3.73, quality.final_level: -8.88, quality.noise: -48.0, quality.periodicity: 22.96, quality.ripple: 0.6, quality.treble: -14.11, range: 10.41, softness: -7.84}
        takes: 3
        text: Please wait a moment.
        timbre: [10.8, 3.0, 1.9, -3.8, -1.8, 0.1, -3.1, -1.0, -0.8, -0.9, -1.0, -0.1, -0.6, -0.4, -0.4, -0.1, 0.6, -0.4, 0.2, -0.1, -0.2, -0.1, -0.1, -0.5]
      thanks:
        features: {brightness: -10.62, dynamics: 5.24, ending: 0.2, integrity.lead: 0.03, loudness: -18.54, pace: 192.74, pitch: 10.75, quality.click: 1.13, quality.final_level: 3.88, quality.noise: -48.0, quality.periodicity: 24.41, quality.ripple: 0.97, quality.treble: -31.74, range: 11.68, softness: -12.4}
        takes: 3
        text: Thank you for calling.
        timbre: [12.2, -0.7, 0.2, -6.0, -1.8, 0.1, -2.0, -0.4, -1.2, -0.9, -1.4, -0.1, -1.2, -0.6, -0.6, -0.5, 0.4, -0.5, 0.4, -0.3, 0.2, 0.0, -0.2, -0.1]
      time:
        features: {brightness: -13.06, dynamics: 4.3, ending: 0.15, integrity.lead: 0.01, loudness: -18.47, pace: 188.69, pitch: 12.35, quality.click: 3.07, quality.final_level: -3.01, quality.noise: -48.0, quality.periodicity: 22.46, quality.ripple: 0.63, quality.treble: -11.48, range: 6.94, softness: -5.14}
        takes: 3
        text: The next train leaves in 20 minutes.
        timbre: [9.1, 1.5, 3.7, -3.3, -4.3, -0.3, -2.3, -0.8, -1.9, 0.1, -1.4, -0.7, -0.6, -1.7, -0.5, -0.8, -0.7, -0.7, -0.5, -0.6, 0.1, -0.3, 0.0, -0.1]
      weather:
        features: {brightness: -11.07, dynamics: 5.01, ending: 0.19, integrity.lead: 0.02, loudness: -16.94, pace: 183.69, pitch: 10.17, quality.click: 2.13, quality.final_level: -0.33, quality.noise: -48.0, quality.periodicity: 24.78, quality.ripple: 0.46, quality.treble: -16.68, range: 5.87, softness: -10.13}
        takes: 3
        text: The weather is nice today.
        timbre: [10.5, -1.7, 2.0, -3.0, -3.0, -1.6, -1.6, 0.9, -1.9, 0.5, -1.4, 0.1, -0.5, -1.2, -0.5, -0.4, 0.0, -1.0, -0.3, -0.8, -0.4, -0.3, -0.3, -0.4]
    spread: {brightness: 0.384, dynamics: 0.316, ending: 0.031, integrity.lead: 0.01, loudness: 0.711, pace: 2.479, pitch: 0.884, quality.click: 1.625, quality.final_level: 1.155, quality.noise: 0.0, quality.periodicity: 0.444, quality.ripple: 0.123, quality.treble: 1.118, range: 1.716, softness: 0.719,
      timbre: 0.598}
