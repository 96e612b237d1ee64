apiVersion: v1
kind: Service
metadata:
  name: usher
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "usher.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "usher.selectorLabels" . | nindent 4 }}
  ports:
    - name: webhooks
      port: 443
      targetPort: webhooks
    - name: admin
      port: 8080
      targetPort: admin
