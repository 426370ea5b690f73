# Add to .gitlab-ci.yml. requirements.txt installs pytest-voices.
voices:
  image: python:3.11
  tags: [gpu]
  timeout: 1h
  variables:
    HF_HOME: $CI_PROJECT_DIR/.cache/huggingface
  cache:
    key: voice-weights
    paths: [.cache/huggingface]
    when: always
  script:
    - rm -f reports/passed.txt
    - pip install -r requirements.txt
    - pytest --voices all
    - test -s reports/passed.txt  # an engine can end pytest early with status 0
  artifacts:
    when: always
    paths: [reports/]  # a failure's attachment points into this
    reports:
      junit: reports/junit/*.xml
