apiVersion: aim.eai.amd.com/v1alpha1
kind: AIMService
metadata:
  name: qwen
spec:
  model:
    image: amdenterpriseai/aim-qwen-qwen3-32b:0.10.0
  routing:
    enabled: true
    gatewayRef: {name: inference}
    pathTemplate: /{.metadata.namespace}/{.metadata.name}
