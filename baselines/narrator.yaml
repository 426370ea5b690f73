# Written by `pytest --voices-update`.
features: 1
format: 1
recognizer: small
recognizer_digest: 1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b
styles:
  calm:
    distance: 2.175
    freedom: 0
    measure: prosody
    probes:
      coffee:
        features: {brightness: -9.77, dynamics: 4.56, ending: 0.17, integrity.lead: 0.32, loudness: -25.13, pace: 194.4, pitch: 20.62, quality.click: 2.4, quality.final_level: 1.14, quality.noise: -48.0, quality.periodicity: 31.31, quality.ripple: 1.12, quality.treble: -17.38, range: 7.49, softness: -16.07}
        takes: 1
        text: 私の好きな飲み物はコーヒー。
        timbre: [6.7, -2.6, -2.3, -5.1, -2.0, -2.6, -3.0, -1.4, -2.7, -1.3, -2.1, -0.4, -0.6, 0.5, 0.5, 0.9, 1.0, -0.1, 0.0, -0.5, -0.4, 0.1, 0.3, 0.1]
      confirm:
        features: {brightness: -13.69, dynamics: 3.89, ending: 0.07, integrity.lead: 0.39, loudness: -27.05, pace: 208.61, pitch: 20.89, quality.click: 1.9, quality.final_level: 1.13, quality.noise: -48.0, quality.periodicity: 29.25, quality.ripple: 1.86, quality.treble: -18.46, range: 5.75, softness: -17.28}
        takes: 1
        text: すぐに確認いたします。
        timbre: [5.7, -1.2, -1.4, -5.1, -2.7, -3.0, -3.3, -1.9, -2.5, -1.2, -2.1, -0.1, -0.6, 1.1, 0.9, 1.0, 1.2, -0.1, 0.0, -0.9, -0.4, -0.2, 0.1, 0.2]
      farewell:
        features: {brightness: -10.14, dynamics: 4.13, ending: 0.12, integrity.lead: 0.39, loudness: -27.11, pace: 194.09, pitch: 19.44, quality.click: 2.6, quality.final_level: 0.97, quality.noise: -48.0, quality.periodicity: 29.78, quality.ripple: 2.01, quality.treble: -21.3, range: 7.93, softness: -15.39}
        takes: 1
        text: 気をつけて帰ってくださいね。
        timbre: [5.5, -2.7, -1.2, -5.6, -3.2, -2.2, -2.5, -1.6, -2.7, -1.3, -1.9, -0.4, -0.7, 0.5, -0.1, 0.4, 0.8, -0.5, 0.3, -0.2, 0.3, 0.3, 0.1, 0.0]
      geminate:
        features: {brightness: -9.65, dynamics: 2.94, ending: 0.1, integrity.lead: 0.37, loudness: -27.28, pace: 207.94, pitch: 20.65, quality.click: 1.6, quality.final_level: -1.64, quality.noise: -48.0, quality.periodicity: 31.36, quality.ripple: 1.3, quality.treble: -24.27, range: 7.94, softness: -16.48}
        takes: 1
        text: 宿題がやっと終わった。
        timbre: [6.3, -4.2, -2.5, -4.8, -2.4, -2.0, -2.5, -1.2, -2.9, -1.7, -1.7, -0.5, -1.0, 0.8, 0.7, 0.7, 0.7, -0.6, -0.4, -0.4, 0.1, 0.4, 0.4, 0.0]
      hello:
        features: {brightness: -9.26, dynamics: 3.05, ending: 0.09, integrity.lead: 0.49, loudness: -26.95, pace: 200.99, pitch: 20.93, quality.click: 0.7, quality.final_level: 1.47, quality.noise: -48.0, quality.periodicity: 30.01, quality.ripple: 1.84, quality.treble: -19.39, range: 7.64, softness: -17.7}
        takes: 1
        text: こんにちは。
        timbre: [6.5, -3.9, -2.7, -4.8, -2.3, -2.7, -3.3, -2.0, -2.9, -1.3, -1.7, -0.1, -0.1, 0.8, 0.8, 1.0, 0.8, -0.2, 0.0, -0.5, -0.3, 0.0, 0.0, 0.1]
      invitation:
        features: {brightness: -8.16, dynamics: 5.74, ending: 0.15, integrity.lead: 0.32, loudness: -21.4, pace: 201.74, pitch: 21.15, quality.click: 1.3, quality.final_level: 2.52, quality.noise: -48.0, quality.periodicity: 31.81, quality.ripple: 1.27, quality.treble: -18.77, range: 7.55, softness: -16.26}
        takes: 1
        text: 一緒に始めましょう。
        timbre: [4.9, -3.7, -2.7, -5.8, -2.0, -2.4, -3.1, -1.2, -2.7, -1.4, -1.8, -0.2, -0.3, 1.1, 1.1, 1.2, 1.1, -0.1, -0.2, -0.6, -0.5, -0.1, 0.2, 0.0]
      morning:
        features: {brightness: -8.01, dynamics: 4.21, ending: 0.08, integrity.lead: 0.32, loudness: -24.88, pace: 218.73, pitch: 21.0, quality.click: 0.9, quality.final_level: 1.5, quality.noise: -48.0, quality.periodicity: 32.0, quality.ripple: 1.23, quality.treble: -24.87, range: 6.59, softness: -17.5}
        takes: 1
        text: おはようございます。
        timbre: [5.4, -4.2, -3.4, -5.3, -2.2, -2.8, -3.0, -1.2, -2.8, -1.3, -1.6, -0.2, -0.4, 1.2, 1.0, 1.3, 1.3, 0.0, -0.4, -0.6, -0.4, 0.0, 0.5, 0.0]
      price:
        features: {brightness: -9.88, dynamics: 4.03, ending: 0.1, integrity.lead: 0.39, loudness: -25.89, pace: 215.56, pitch: 21.11, quality.click: 2.9, quality.final_level: 0.56, quality.noise: -48.0, quality.periodicity: 31.65, quality.ripple: 1.35, quality.treble: -23.95, range: 7.46, softness: -17.9}
        takes: 1
        text: 料金は五百円です。
        timbre: [5.7, -2.9, -2.0, -5.7, -2.7, -2.5, -3.0, -1.8, -2.5, -1.3, -2.1, -0.5, -0.8, 0.6, 0.5, 1.1, 1.3, -0.1, -0.1, -0.5, -0.3, 0.0, 0.4, 0.3]
      question:
        features: {brightness: -8.36, dynamics: 4.37, ending: 0.08, integrity.lead: 0.33, loudness: -25.97, pace: 201.11, pitch: 20.51, quality.click: 1.9, quality.final_level: -3.26, quality.noise: -48.0, quality.periodicity: 30.17, quality.ripple: 1.08, quality.treble: -17.32, range: 6.2, softness: -16.44}
        takes: 1
        text: 何か質問はありますか。
        timbre: [6.6, -3.6, -3.0, -4.4, -2.2, -2.6, -3.0, -1.4, -2.8, -1.3, -1.6, -0.3, -0.4, 0.6, 0.9, 1.1, 1.2, 0.2, 0.0, -0.4, -0.5, -0.2, 0.1, 0.0]
      thanks:
        features: {brightness: -9.06, dynamics: 4.44, ending: 0.24, integrity.lead: 0.31, loudness: -23.87, pace: 200.25, pitch: 19.79, quality.click: 1.1, quality.final_level: 1.11, quality.noise: -48.0, quality.periodicity: 30.6, quality.ripple: 0.9, quality.treble: -22.62, range: 8.55, softness: -16.27}
        takes: 1
        text: いつもありがとう。
        timbre: [7.5, -3.0, -3.1, -5.1, -1.7, -2.5, -3.0, -1.1, -2.6, -1.6, -2.0, -0.7, -0.7, 0.3, 0.3, 0.6, 0.9, 0.1, 0.1, 0.1, 0.0, -0.1, 0.2, -0.2]
      time:
        features: {brightness: -9.56, dynamics: 4.48, ending: 0.08, integrity.lead: 0.48, loudness: -27.73, pace: 208.52, pitch: 20.39, quality.click: 1.6, quality.final_level: 0.74, quality.noise: -43.83, quality.periodicity: 30.69, quality.ripple: 1.61, quality.treble: -17.7, range: 9.28, softness: -15.51}
        takes: 1
        text: 次の電車は3時に出ます。
        timbre: [5.5, -2.5, -1.7, -4.8, -2.7, -2.6, -2.7, -1.6, -2.5, -1.1, -1.9, -0.3, -0.7, 0.5, 0.3, 0.8, 1.2, -0.1, 0.2, -0.5, -0.4, 0.0, 0.0, 0.2]
      weather:
        features: {brightness: -12.18, dynamics: 3.15, ending: 0.09, integrity.lead: 0.39, loudness: -28.59, pace: 217.16, pitch: 20.1, quality.click: 0.7, quality.final_level: -1.44, quality.noise: -48.0, quality.periodicity: 31.24, quality.ripple: 1.2, quality.treble: -23.19, range: 9.35, softness: -16.76}
        takes: 1
        text: 今日はいい天気です。
        timbre: [5.6, -1.6, -1.1, -6.0, -2.7, -2.3, -3.2, -1.8, -2.2, -1.3, -2.2, -0.7, -0.9, 0.4, 0.4, 0.9, 1.0, -0.1, 0.0, -0.5, -0.3, -0.2, 0.0, 0.0]
    spread: {brightness: 0.0, dynamics: 0.0, ending: 0.0, loudness: 0.0, pace: 0.0, pitch: 0.0, range: 0.0, softness: 0.0, timbre: 0.0}
  joy:
    distance: 2.897
    freedom: 0
    measure: prosody
    probes:
      coffee:
        features: {brightness: -8.62, dynamics: 5.66, ending: 0.13, integrity.lead: 0.17, loudness: -24.45, pace: 212.55, pitch: 25.5, quality.click: 0.6, quality.final_level: 0.42, quality.noise: -48.0, quality.periodicity: 31.14, quality.ripple: 1.07, quality.treble: -17.76, range: 7.32, softness: -16.99}
        takes: 1
        text: 私の好きな飲み物はコーヒー。
        timbre: [4.5, -3.4, -2.6, -5.4, -2.7, -3.1, -3.2, -1.2, -1.9, 0.2, 0.0, 1.8, 1.2, 1.2, -0.3, -0.8, -0.3, -0.3, 0.6, 0.2, -0.3, -0.2, 0.2, 0.1]
      confirm:
        features: {brightness: -10.41, dynamics: 5.33, ending: 0.07, integrity.lead: 0.25, loudness: -26.29, pace: 223.8, pitch: 25.78, quality.click: 1.6, quality.final_level: 1.14, quality.noise: -48.0, quality.periodicity: 29.61, quality.ripple: 1.75, quality.treble: -20.07, range: 7.39, softness: -17.7}
        takes: 1
        text: すぐに確認いたします。
        timbre: [3.3, -2.8, -2.0, -5.5, -3.1, -3.3, -3.4, -1.6, -1.7, 0.7, 0.3, 2.3, 0.9, 1.0, -0.7, -1.1, -0.5, -0.5, 0.9, 0.2, 0.1, -0.1, -0.1, -0.1]
      farewell:
        features: {brightness: -11.25, dynamics: 4.78, ending: 0.08, integrity.lead: 0.21, loudness: -26.51, pace: 213.22, pitch: 24.22, quality.click: 1.3, quality.final_level: 2.9, quality.noise: -48.0, quality.periodicity: 29.26, quality.ripple: 1.73, quality.treble: -22.7, range: 8.31, softness: -18.59}
        takes: 1
        text: 気をつけて帰ってくださいね。
        timbre: [3.6, -3.1, -1.6, -5.8, -3.7, -2.6, -2.7, -1.3, -1.9, 0.0, -0.2, 1.5, 0.6, 1.1, -0.3, -0.1, 0.5, -0.5, 0.3, -0.4, -0.1, 0.0, 0.2, 0.2]
      geminate:
        features: {brightness: -7.36, dynamics: 4.0, ending: 0.1, integrity.lead: 0.21, loudness: -27.89, pace: 223.8, pitch: 25.2, quality.click: 1.0, quality.final_level: 0.43, quality.noise: -48.0, quality.periodicity: 30.79, quality.ripple: 1.37, quality.treble: -23.46, range: 7.99, softness: -18.89}
        takes: 1
        text: 宿題がやっと終わった。
        timbre: [4.2, -4.9, -2.8, -5.2, -3.1, -2.7, -2.7, -1.2, -2.2, -0.4, 0.5, 1.7, 0.3, 0.8, -0.2, -0.4, 0.4, 0.2, 0.5, -0.3, -0.7, -0.4, 0.6, 0.4]
      hello:
        features: {brightness: -9.65, dynamics: 5.05, ending: 0.09, integrity.lead: 0.35, loudness: -26.84, pace: 217.16, pitch: 25.78, quality.click: 0.0, quality.final_level: 2.04, quality.noise: -46.76, quality.periodicity: 29.64, quality.ripple: 1.51, quality.treble: -16.72, range: 7.89, softness: -19.0}
        takes: 1
        text: こんにちは。
        timbre: [4.1, -4.4, -2.8, -5.4, -2.9, -3.0, -3.2, -1.1, -1.3, 0.9, 0.6, 1.8, 0.9, 0.7, -0.2, -0.5, -0.3, -0.4, 0.6, 0.3, 0.2, -0.3, -0.3, 0.0]
      invitation:
        features: {brightness: -8.11, dynamics: 5.66, ending: 0.11, integrity.lead: 0.19, loudness: -22.11, pace: 218.04, pitch: 26.14, quality.click: 1.1, quality.final_level: 3.65, quality.noise: -48.0, quality.periodicity: 31.48, quality.ripple: 1.44, quality.treble: -19.16, range: 6.09, softness: -17.66}
        takes: 1
        text: 一緒に始めましょう。
        timbre: [2.6, -4.4, -2.7, -6.1, -2.6, -2.6, -2.9, -0.7, -1.6, 0.7, 0.7, 2.1, 1.1, 1.1, -0.5, -1.3, -0.7, -0.1, 0.8, 0.0, -0.2, 0.2, 0.2, -0.1]
      morning:
        features: {brightness: -7.12, dynamics: 4.81, ending: 0.07, integrity.lead: 0.2, loudness: -24.31, pace: 231.38, pitch: 25.94, quality.click: 1.6, quality.final_level: 1.9, quality.noise: -48.0, quality.periodicity: 31.73, quality.ripple: 1.62, quality.treble: -25.61, range: 6.55, softness: -18.3}
        takes: 1
        text: おはようございます。
        timbre: [3.3, -5.0, -3.6, -5.7, -2.8, -2.9, -2.8, -0.7, -1.8, 0.5, 0.9, 2.4, 1.3, 1.3, -0.8, -1.6, -0.7, -0.2, 0.6, 0.4, -0.2, -0.2, 0.2, 0.1]
      price:
        features: {brightness: -9.19, dynamics: 4.86, ending: 0.09, integrity.lead: 0.21, loudness: -26.25, pace: 227.79, pitch: 25.96, quality.click: 0.9, quality.final_level: 0.9, quality.noise: -48.0, quality.periodicity: 31.34, quality.ripple: 1.42, quality.treble: -23.92, range: 7.29, softness: -19.23}
        takes: 1
        text: 料金は五百円です。
        timbre: [3.7, -3.8, -2.5, -5.9, -3.4, -3.0, -3.0, -1.5, -1.7, 0.1, 0.2, 2.0, 1.1, 1.3, -0.2, -0.7, -0.4, -0.3, 1.0, 0.5, -0.3, -0.5, -0.2, 0.0]
      question:
        features: {brightness: -8.57, dynamics: 5.41, ending: 0.07, integrity.lead: 0.18, loudness: -25.63, pace: 217.97, pitch: 25.31, quality.click: 1.1, quality.final_level: 1.71, quality.noise: -48.0, quality.periodicity: 29.6, quality.ripple: 1.24, quality.treble: -16.91, range: 7.22, softness: -17.4}
        takes: 1
        text: 何か質問はありますか。
        timbre: [4.3, -4.3, -3.1, -4.8, -2.8, -3.0, -3.1, -1.1, -2.0, 0.3, 0.4, 1.7, 1.2, 1.1, -0.1, -0.8, -0.5, -0.7, 0.2, 0.3, 0.1, 0.0, -0.1, -0.2]
      thanks:
        features: {brightness: -9.32, dynamics: 4.87, ending: 0.17, integrity.lead: 0.2, loudness: -24.15, pace: 218.48, pitch: 24.76, quality.click: 0.6, quality.final_level: 1.98, quality.noise: -48.0, quality.periodicity: 30.64, quality.ripple: 0.96, quality.treble: -22.14, range: 8.74, softness: -18.98}
        takes: 1
        text: いつもありがとう。
        timbre: [5.0, -3.9, -3.4, -5.4, -2.6, -3.1, -3.1, -1.1, -2.0, -0.2, 0.0, 1.4, 0.9, 1.2, 0.1, -0.3, -0.1, -0.4, 0.3, 0.1, -0.1, 0.0, 0.3, -0.3]
      time:
        features: {brightness: -8.69, dynamics: 5.76, ending: 0.11, integrity.lead: 0.25, loudness: -25.94, pace: 222.69, pitch: 25.33, quality.click: 0.7, quality.final_level: -0.96, quality.noise: -47.11, quality.periodicity: 30.84, quality.ripple: 1.58, quality.treble: -18.86, range: 9.24, softness: -17.08}
        takes: 1
        text: 次の電車は3時に出ます。
        timbre: [3.3, -3.5, -2.0, -5.2, -3.1, -3.0, -2.9, -1.4, -2.0, 0.0, -0.2, 1.8, 1.0, 1.4, -0.2, -0.8, -0.4, -0.8, 0.7, 0.2, 0.0, -0.2, -0.2, 0.2]
      weather:
        features: {brightness: -10.86, dynamics: 3.03, ending: 0.08, integrity.lead: 0.22, loudness: -28.75, pace: 232.28, pitch: 25.18, quality.click: 0.9, quality.final_level: -1.49, quality.noise: -48.0, quality.periodicity: 31.12, quality.ripple: 1.3, quality.treble: -21.91, range: 9.15, softness: -20.02}
        takes: 1
        text: 今日はいい天気です。
        timbre: [2.7, -2.8, -1.8, -6.6, -3.4, -2.8, -3.4, -1.7, -1.7, 0.1, 0.0, 1.8, 1.1, 1.2, -0.3, -0.7, -0.3, -0.6, 0.4, 0.4, 0.3, -0.2, -0.2, -0.1]
    spread: {brightness: 0.0, dynamics: 0.0, ending: 0.0, loudness: 0.0, pace: 0.0, pitch: 0.0, range: 0.0, softness: 0.0, timbre: 0.0}
  neutral:
    freedom: 0
    measure: prosody
    probes:
      coffee:
        features: {brightness: -10.55, dynamics: 4.91, ending: 0.16, integrity.lead: 0.22, loudness: -24.87, pace: 204.99, pitch: 22.5, quality.click: 1.2, quality.final_level: 1.01, quality.noise: -48.0, quality.periodicity: 31.47, quality.ripple: 1.04, quality.treble: -17.4, range: 7.36, softness: -17.34}
        takes: 1
        text: 私の好きな飲み物はコーヒー。
        timbre: [5.8, -2.9, -2.5, -5.1, -2.2, -2.9, -3.2, -1.6, -2.6, -1.0, -1.4, 0.4, 0.3, 1.3, 0.9, 0.9, 0.4, -0.9, -0.4, -0.2, 0.4, 0.4, 0.0, -0.5]
      confirm:
        features: {brightness: -13.28, dynamics: 4.24, ending: 0.07, integrity.lead: 0.32, loudness: -26.2, pace: 218.48, pitch: 22.81, quality.click: 1.3, quality.final_level: 1.77, quality.noise: -48.0, quality.periodicity: 29.24, quality.ripple: 1.76, quality.treble: -19.88, range: 5.73, softness: -18.27}
        takes: 1
        text: すぐに確認いたします。
        timbre: [5.1, -1.8, -1.8, -5.2, -2.9, -3.1, -3.3, -2.0, -2.5, -0.9, -1.3, 1.0, 0.5, 1.8, 1.1, 0.6, 0.2, -1.2, -0.4, -0.5, 0.2, 0.4, 0.1, -0.1]
      farewell:
        features: {brightness: -11.24, dynamics: 4.07, ending: 0.1, integrity.lead: 0.28, loudness: -27.04, pace: 205.13, pitch: 21.35, quality.click: 0.8, quality.final_level: 3.51, quality.noise: -48.0, quality.periodicity: 29.72, quality.ripple: 1.82, quality.treble: -21.8, range: 8.03, softness: -17.53}
        takes: 1
        text: 気をつけて帰ってくださいね。
        timbre: [4.6, -2.9, -1.3, -5.8, -3.5, -2.6, -2.8, -1.7, -2.6, -1.0, -1.3, 0.3, -0.1, 1.1, 0.3, 0.4, 0.7, -0.6, 0.4, 0.1, 0.3, -0.1, -0.2, -0.1]
      geminate:
        features: {brightness: -10.16, dynamics: 3.65, ending: 0.1, integrity.lead: 0.26, loudness: -26.46, pace: 218.48, pitch: 22.56, quality.click: 0.0, quality.final_level: -1.19, quality.noise: -48.0, quality.periodicity: 31.49, quality.ripple: 1.09, quality.treble: -24.8, range: 8.04, softness: -17.78}
        takes: 1
        text: 宿題がやっと終わった。
        timbre: [5.6, -4.5, -2.6, -4.9, -2.6, -2.2, -2.6, -1.3, -2.8, -1.6, -1.3, 0.4, 0.2, 1.6, 0.7, 0.0, 0.1, -0.6, 0.1, 0.2, 0.3, 0.1, -0.2, -0.5]
      hello:
        features: {brightness: -9.61, dynamics: 3.95, ending: 0.08, integrity.lead: 0.4, loudness: -26.59, pace: 210.37, pitch: 22.94, quality.click: 0.1, quality.final_level: 2.52, quality.noise: -46.38, quality.periodicity: 30.34, quality.ripple: 1.42, quality.treble: -17.92, range: 7.55, softness: -18.4}
        takes: 1
        text: こんにちは。
        timbre: [5.6, -3.8, -2.7, -5.0, -2.5, -2.9, -3.5, -2.0, -2.5, -0.6, -0.8, 0.8, 0.8, 1.3, 0.9, 0.4, 0.0, -0.7, 0.0, -0.2, 0.0, 0.1, 0.0, 0.0]
      invitation:
        features: {brightness: -7.84, dynamics: 5.95, ending: 0.12, integrity.lead: 0.23, loudness: -21.43, pace: 212.03, pitch: 23.14, quality.click: 1.2, quality.final_level: 5.1, quality.noise: -48.0, quality.periodicity: 31.7, quality.ripple: 1.29, quality.treble: -19.19, range: 6.57, softness: -16.28}
        takes: 1
        text: 一緒に始めましょう。
        timbre: [4.0, -4.0, -2.7, -5.8, -2.3, -2.5, -3.1, -1.2, -2.6, -0.9, -0.9, 0.9, 0.9, 1.9, 1.1, 0.5, 0.1, -1.0, -0.5, -0.3, 0.2, 0.3, 0.0, -0.2]
      morning:
        features: {brightness: -8.97, dynamics: 3.9, ending: 0.08, integrity.lead: 0.23, loudness: -24.73, pace: 224.85, pitch: 22.87, quality.click: 2.5, quality.final_level: 1.61, quality.noise: -48.0, quality.periodicity: 31.99, quality.ripple: 1.3, quality.treble: -25.17, range: 6.64, softness: -18.71}
        takes: 1
        text: おはようございます。
        timbre: [4.7, -4.6, -3.5, -5.5, -2.4, -2.8, -3.0, -1.3, -2.7, -1.0, -1.0, 0.8, 0.8, 2.1, 1.3, 0.8, 0.2, -1.1, -0.7, -0.2, 0.1, 0.1, 0.0, -0.3]
      price:
        features: {brightness: -10.8, dynamics: 3.76, ending: 0.09, integrity.lead: 0.26, loudness: -25.87, pace: 221.49, pitch: 23.18, quality.click: 0.2, quality.final_level: 0.51, quality.noise: -48.0, quality.periodicity: 31.92, quality.ripple: 1.47, quality.treble: -24.22, range: 7.35, softness: -19.39}
        takes: 1
        text: 料金は五百円です。
        timbre: [5.0, -3.3, -2.3, -5.8, -3.0, -2.8, -3.2, -2.0, -2.5, -1.1, -1.6, 0.3, 0.3, 1.7, 1.2, 0.9, 0.3, -1.0, -0.4, -0.1, 0.4, 0.6, 0.2, -0.5]
      question:
        features: {brightness: -9.38, dynamics: 4.59, ending: 0.09, integrity.lead: 0.22, loudness: -26.01, pace: 210.12, pitch: 22.34, quality.click: 2.6, quality.final_level: -1.64, quality.noise: -48.0, quality.periodicity: 30.06, quality.ripple: 0.97, quality.treble: -17.27, range: 6.52, softness: -17.34}
        takes: 1
        text: 何か質問はありますか。
        timbre: [5.6, -3.8, -3.1, -4.4, -2.4, -2.7, -3.2, -1.6, -2.8, -1.0, -1.0, 0.6, 0.6, 1.4, 1.1, 0.7, 0.4, -0.7, -0.4, -0.4, -0.2, 0.1, 0.2, 0.0]
      thanks:
        features: {brightness: -9.03, dynamics: 4.47, ending: 0.19, integrity.lead: 0.23, loudness: -23.55, pace: 209.96, pitch: 21.75, quality.click: 1.5, quality.final_level: 1.31, quality.noise: -48.0, quality.periodicity: 31.25, quality.ripple: 0.93, quality.treble: -23.43, range: 8.64, softness: -17.91}
        takes: 1
        text: いつもありがとう。
        timbre: [6.6, -3.5, -3.3, -5.2, -2.1, -2.8, -3.2, -1.3, -2.7, -1.4, -1.4, 0.1, 0.2, 1.0, 0.6, 0.6, 0.7, -0.3, 0.0, -0.1, -0.1, -0.1, 0.2, -0.1]
      time:
        features: {brightness: -10.73, dynamics: 4.66, ending: 0.13, integrity.lead: 0.31, loudness: -26.98, pace: 216.28, pitch: 22.35, quality.click: 2.1, quality.final_level: 0.33, quality.noise: -46.16, quality.periodicity: 30.74, quality.ripple: 1.86, quality.treble: -18.41, range: 9.18, softness: -17.0}
        takes: 1
        text: 次の電車は3時に出ます。
        timbre: [4.7, -2.8, -1.8, -5.0, -2.9, -2.8, -2.9, -1.7, -2.5, -0.9, -1.5, 0.4, 0.0, 1.4, 0.9, 0.9, 0.6, -0.9, -0.3, -0.4, 0.2, 0.3, -0.1, -0.2]
      weather:
        features: {brightness: -12.85, dynamics: 2.9, ending: 0.07, integrity.lead: 0.28, loudness: -28.31, pace: 227.3, pitch: 22.2, quality.click: 0.7, quality.final_level: -1.77, quality.noise: -48.0, quality.periodicity: 31.07, quality.ripple: 1.19, quality.treble: -23.21, range: 9.25, softness: -19.0}
        takes: 1
        text: 今日はいい天気です。
        timbre: [4.7, -2.1, -1.4, -6.3, -3.1, -2.5, -3.3, -2.0, -2.3, -1.1, -1.6, 0.2, 0.3, 1.4, 0.9, 0.7, 0.4, -0.7, -0.3, -0.4, 0.0, 0.1, 0.3, 0.1]
    spread: {brightness: 0.0, dynamics: 0.0, ending: 0.0, loudness: 0.0, pace: 0.0, pitch: 0.0, range: 0.0, softness: 0.0, timbre: 0.0}
