# Becomes a Deployment whose pods are labelled app=files.
apiVersion: kaiwo.silogen.ai/v1alpha1
kind: KaiwoService
metadata:
  name: files
spec:
  image: busybox:1.36
  entrypoint: httpd -f -p 8080 -h /tmp
  replicas: 2
  resources:
    limits: {cpu: 100m, memory: 64Mi}
