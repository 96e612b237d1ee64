# For workload.yaml: half of the requests go remote while the pods are busy, and all while none is ready.
apiVersion: deployment.beamlit.com/v1alpha1
kind: ModelDeployment
metadata:
  name: whisper
spec:
  model: whisper
  modelSourceRef: {kind: Deployment, name: whisper}
  serviceRef: {name: whisper}
  offloadingConfig:
    behavior:
      percentage: 50
    metrics:
      - type: Resource
        resource:
          name: cpu
          target: {type: Utilization, averageUtilization: 90}
    remoteBackend:
      scheme: https
      host: burst.example
      pathPrefix: /models/$model
      credentialsSecretRef: {name: whisper-burst}
