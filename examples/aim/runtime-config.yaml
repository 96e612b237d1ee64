# Settings for every model, template and service of the namespace that names no other config.
apiVersion: aim.eai.amd.com/v1alpha1
kind: AIMRuntimeConfig
metadata:
  name: default
spec:
  env:
    - name: HF_TOKEN
      valueFrom:
        secretKeyRef: {name: hugging-face, key: token, optional: true}
  storage:
    pvcHeadroomPercent: 20
  routing:
    gatewayRef: {name: inference}
    requestTimeout: 5m
  labelPropagation:
    enabled: true
    match: [team-*]
