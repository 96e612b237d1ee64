{{- if include "usher.gateway.enabled" . }}
# No request passes through it. The operator finds the gateway's pods in its slices, and it owns the route Secret.
apiVersion: v1
kind: Service
metadata:
  name: {{ .Values.families.beamlit.gateway.service | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "usher.labelsOf" (list . "usher-gateway") | nindent 4 }}
spec:
  # A Service of either family can then be rewired.
  ipFamilyPolicy: PreferDualStack
  selector:
    app.kubernetes.io/name: usher-gateway
  ports:
    - name: admin
      port: {{ .Values.families.beamlit.gateway.adminPort }}
{{- end }}
