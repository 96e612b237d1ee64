# Failover for an HTTP workload that is not a model: while lookup has no ready pod, another site answers.
apiVersion: deployment.beamlit.com/v1alpha1
kind: ToolDeployment
metadata:
  name: lookup
spec:
  sourceRef: {kind: Deployment, name: lookup}
  serviceRef: {name: lookup, targetPort: 80}
  offloadingConfig:
    remoteBackend:
      scheme: https
      host: lookup.other-site.example
