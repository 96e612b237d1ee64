# Keeps a cluster model for each matching tag.
apiVersion: aim.eai.amd.com/v1alpha1
kind: AIMClusterModelSource
metadata:
  name: amd
spec:
  filters:
    - image: amdenterpriseai/aim-*
      exclude: [amdenterpriseai/aim-base]
  versions: [">=0.10.0"]
  maxModels: 20
