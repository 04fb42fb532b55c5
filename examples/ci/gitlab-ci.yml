# Save as .gitlab-ci.yml. requirements.txt must name mud-harness.
stages: [test, report]

default:
  image: python:3.12
  before_script:
    - pip install -r requirements.txt

shard:
  stage: test
  parallel: 4
  script:
    # Build your server here.
    - mud-harness run --jobs auto --shard $CI_NODE_INDEX/$CI_NODE_TOTAL
  after_script:
    - mkdir -p shards && cp -RL .harness/runs/latest shards/$CI_NODE_INDEX
  artifacts:
    when: always
    paths: [shards]

report:
  stage: report
  when: always # A shard with a failure belongs in the report too.
  script:
    - mud-harness merge shards
  after_script:
    - cp -RL .harness/runs/latest report
  artifacts:
    when: always
    paths: [report]
    reports:
      junit: report/junit.xml
