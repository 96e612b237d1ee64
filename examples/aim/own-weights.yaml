# Weights of your own, on a base image and with a cache that goes with the service.
apiVersion: aim.eai.amd.com/v1alpha1
kind: AIMService
metadata:
  name: tuned
spec:
  model:
    custom:
      baseImage: registry.example/aim-base:1.0
      modelSources:
        - modelId: acme/tuned
          sourceUri: s3://models/tuned
          env:
            - {name: AWS_ENDPOINT_URL, value: "https://s3.example"}
      hardware:
        gpu: {requests: 1, minVram: 64Gi}
  caching:
    mode: Dedicated
