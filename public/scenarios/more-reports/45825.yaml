format: 1
title: A CronJob that misses 100 starts while suspended never runs again
about: >-
  [Report 45825](https://github.com/kubernetes/kubernetes/issues/45825). A CronJob is suspended for a weekend, which a
  schedule of one second shortens here to under two minutes.
claims:
  - text: Once resumed, the controller finds too many missed start times, gives up, and schedules no more Jobs.
    holdsIf: [no-jobs, resumed]
kubernetes: '1.20'
nodes: 1
steps:
  - at: 0s
    run: kubectl create cronjob report --image=work:1 --schedule='0 3 1 7 *'
  - at: 0s
    run: kubectl patch cronjob report -p '{"spec":{"suspend":true,"concurrencyPolicy":"Forbid","schedule":"@every 1s"}}'
  - at: 108s
    run: kubectl patch cronjob report -p '{"spec":{"suspend":false}}'
    note: More than 100 starts have been missed.
    holdsIf: resumed
  - at: 124s
    run: kubectl get jobs -o name | wc -l
    expect: '0'
    name: no-jobs
    symptom: true
  - at: 128s
    run: "kubectl get cronjob report -o jsonpath='{.spec.schedule}, suspend: {.spec.suspend}'"
    expect: '@every 1s, suspend: false'
    name: resumed
    symptom: true
duration: 129s
