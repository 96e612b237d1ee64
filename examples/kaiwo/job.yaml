apiVersion: kaiwo.silogen.ai/v1alpha1
kind: KaiwoJob
metadata: {name: hello}
spec:
  image: busybox:1.36
  entrypoint: echo hello from Usher
