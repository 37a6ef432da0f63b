format: 1
title: 'Custom resources: schemas, columns, one Kind in two groups, and deletion'
kubernetes: '1.34'
nodes: 1
steps:
  - at: 0s
    run: kubectl apply -f app.yaml
  - at: 4s
    run: kubectl wait --for=condition=Established crd/caches.example.com --timeout=5s
  - at: 6s
    run: kubectl apply -f good.yaml
  - at: 6s
    run: kubectl create -f bad.yaml
  - at: 6s
    run: kubectl get caches
  - at: 6s
    run: kubectl patch cache main --type=merge -p '{"status":{"ready":true}}'
  - at: 6s
    run: kubectl patch cache main --subresource=status --type=merge -p '{"status":{"ready":true}}'
  - at: 6s
    run: kubectl get cache main -o jsonpath='{.metadata.generation}'
    expect: '1'
  - at: 12s
    run: kubectl get services.serving.example.com -o name
  - at: 12s
    run: kubectl get service main -o name
  - at: 16s
    run: kubectl delete crd services.serving.example.com
  - at: 20s
    run: kubectl apply -f app.yaml
  - at: 26s
    run: kubectl get services.serving.example.com -o name | wc -l
    expect: '0'
duration: 30s
files:
  app.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: caches.example.com
    spec:
      group: example.com
      scope: Namespaced
      names:
        plural: caches
        kind: Cache
      versions:
        - name: v1
          served: true
          storage: true
          subresources:
            status: {}
          additionalPrinterColumns:
            - name: Size
              type: integer
              jsonPath: .spec.size
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  required:
                    - owner
                  properties:
                    owner:
                      type: string
                    size:
                      type: integer
                      minimum: 1
                      default: 2
                status:
                  type: object
                  properties:
                    ready:
                      type: boolean
    ---
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: services.serving.example.com
    spec:
      group: serving.example.com
      scope: Namespaced
      names:
        plural: services
        kind: Service
      versions:
        - name: v1
          served: true
          storage: true
          subresources:
            status: {}
          additionalPrinterColumns:
            - name: Size
              type: integer
              jsonPath: .spec.size
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  required:
                    - owner
                  properties:
                    owner:
                      type: string
                    size:
                      type: integer
                      minimum: 1
                      default: 2
                status:
                  type: object
                  properties:
                    ready:
                      type: boolean
  good.yaml: |
    apiVersion: example.com/v1
    kind: Cache
    metadata:
      name: main
    spec:
      owner: shop
    ---
    apiVersion: serving.example.com/v1
    kind: Service
    metadata:
      name: main
    spec:
      owner: shop
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: main
    spec:
      selector:
        app: main
      ports:
        - port: 80
          targetPort: 8080
  bad.yaml: |
    apiVersion: example.com/v1
    kind: Cache
    metadata:
      name: bad
    spec:
      size: 0
