# Installs the dispatcher that queues AppWrappers. Its namespace must be in families.codeflare.allowedNamespaces.
apiVersion: codeflare.codeflare.dev/v1alpha1
kind: MCAD
metadata:
  name: queue
spec:
  preemptionEnabled: true
  controllerResources:
    requests: {cpu: 200m, memory: 256Mi}
    limits: {memory: 1Gi}
