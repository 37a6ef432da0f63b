format: 1
title: A ReplicationController and a Deployment fight over pods
about: |
  Both select `run=nginx`, and in 1.2 a controller owns whatever its selector matches. The ReplicationController counts
  the Deployment's pod as one too many and deletes it. The Deployment's ReplicaSet makes another, and so on, as fast as
  their rate limits allow. From 1.4 each pod names its controller, and there is no fight.

  [Report 24039](https://github.com/kubernetes/kubernetes/issues/24039)
kubernetes: '1.2'
nodes: 2
steps:
  - at: 0s
    run: kubectl run nginx --image=nginx --generator=run/v1
    note: A ReplicationController starts one pod.
  - at: 6s
    run: kubectl run nginx --image=nginx
    note: A Deployment with the same label joins it.
  - at: 8s
    run: kubectl get pods
  - at: 8s
    run: kubectl get pods | grep -c Terminating
    expect: '>= 5'
    note: Two seconds later there is a pile of Terminating pods. The first pod is still Running.
  - at: 14s
    run: kubectl delete deployment nginx
    note: Deleting the Deployment ends the fight, and the kubelets work off the pile.
  - at: 58s
    run: kubectl get pods
duration: 1m
