# The build plays this, for V8 to learn which functions are hot in an ordinary short run.
format: 1
steps:
  - at: 0s
    run: kubectl apply -f web.yaml
  - at: 20s
    run: kubectl set image deployment/web app=nginx:1.27
  - at: 1m
    run: kubectl get deployment,pods
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 3
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          containers:
            - name: app
              image: nginx:1.26
