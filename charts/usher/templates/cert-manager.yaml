{{- /* There is no annotation for cert-manager's injector: Usher injects ca.crt itself, with an overlap. */}}
{{- with .Values.certificates }}
{{- if .certManager.enabled }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "usher.metadata" (list $ "usher") | nindent 2 }}
spec:
  secretName: {{ include "usher.providedSecret" $ | quote }}
  dnsNames:
    - usher.{{ $.Release.Namespace }}.svc
  duration: {{ .lifetime | default "2160h" }}
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef:
    {{- .certManager.issuerRef | default (dict "kind" "Issuer" "name" "usher-ca") | toYaml | nindent 4 }}
{{- if not .certManager.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "usher.metadata" (list $ "usher-ca") | nindent 2 }}
spec:
  ca: {secretName: usher-cert-manager-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "usher.metadata" (list $ "usher-ca") | nindent 2 }}
spec:
  secretName: usher-cert-manager-ca
  isCA: true
  commonName: Usher webhook CA
  duration: {{ .caLifetime | default "87600h" }}
  privateKey: {algorithm: ECDSA, size: 256}
  issuerRef: {kind: Issuer, name: usher-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "usher.metadata" (list $ "usher-self-signed") | nindent 2 }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
{{- end }}
