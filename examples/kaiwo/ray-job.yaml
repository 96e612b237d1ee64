# On nodes with 8 GPUs, 12 become two Ray workers with 6 each. Needs KubeRay.
apiVersion: kaiwo.silogen.ai/v1alpha1
kind: KaiwoJob
metadata:
  name: count-gpus
spec:
  ray: true
  gpus: 12
  gpuVendor: amd
  entrypoint: python -c "import ray; ray.init(); print(ray.cluster_resources())"
