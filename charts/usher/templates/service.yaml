apiVersion: v1
kind: Service
metadata:
  {{- include "usher.metadata" (list . "usher") | nindent 2 }}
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
