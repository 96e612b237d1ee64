# With the sync on, the workspace gets a copy of the model in workload.yaml, which it may run only in Europe.
apiVersion: authorization.beamlit.com/v1alpha1
kind: Policy
metadata:
  name: europe
spec:
  type: location
  locations:
    - {type: continent, name: eu}
---
apiVersion: deployment.beamlit.com/v1alpha1
kind: ModelDeployment
metadata:
  name: whisper-eu
spec:
  model: whisper-eu
  modelSourceRef: {kind: Deployment, name: whisper}
  serviceRef: {name: whisper}
  policies:
    - {refType: localPolicy, name: europe}
  serverlessConfig:
    maxNumReplicas: 4
