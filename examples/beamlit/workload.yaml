# A model server and its Service, as you would have them without Usher.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: whisper
spec:
  selector:
    matchLabels: {app: whisper}
  template:
    metadata:
      labels: {app: whisper}
    spec:
      containers:
        - name: server
          image: registry.example/whisper:1.0
          ports:
            - {name: http, containerPort: 8000}
          resources:
            requests: {cpu: "1"}
---
apiVersion: v1
kind: Service
metadata:
  name: whisper
spec:
  selector: {app: whisper}
  ports:
    - {name: http, port: 80, targetPort: http}
---
# The key for the remote backend. Usher sends out only Secrets that have this label.
apiVersion: v1
kind: Secret
metadata:
  name: whisper-burst
  labels:
    beamlit.com/remote-credentials: "true"
stringData:
  apiKey: replace-me
