{{/* Beamlit's settings, as variables of the container. */}}
{{- define "usher.beamlit.env" -}}
{{- with .Values.families.beamlit }}
{{- $prometheus := "" }}
{{- if eq .metricInformer.type "prometheus" }}
{{- $prometheus = required "families.beamlit.metricInformer.prometheus.address is needed with the type prometheus" .metricInformer.prometheus.address }}
{{- end }}
{{- if .token.secretName }}
- name: USHER_BEAMLIT_TOKEN
  valueFrom:
    secretKeyRef:
      name: {{ .token.secretName | quote }}
      key: {{ .token.key | quote }}
{{- end }}
{{- range $name, $value := dict
  "BASE_URL" .baseUrl
  "ADOPT_EXISTING" .adoptExisting
  "WORKSPACE" .workspace
  "DEFAULT_BACKEND" (and .defaultRemoteBackend (toJson .defaultRemoteBackend))
  "PROMETHEUS_ADDRESS" $prometheus
  "INTERVAL" .interval
  "WINDOW" .window
  "COOLDOWN" .cooldown
  "STALE_AFTER" .staleAfter
  "GATEWAY_SERVICE" .gateway.service
  "GATEWAY_ADMIN_PORT" (int .gateway.adminPort)
  "GATEWAY_PORT_RANGE" .gateway.portRange
  "GATEWAY_DENIED_CIDRS" (join "," .gateway.deniedCIDRs)
  "GATEWAY_ALLOWED_CIDRS" (join "," .gateway.allowedCIDRs)
  "GATEWAY_CLUSTER_DOMAIN" .gateway.clusterDomain
}}
{{- if $value }}
- name: USHER_BEAMLIT_{{ $name }}
  {{- /* The kubelet expands $(NAME) in a value, and turns $$ into $. */}}
  value: {{ toString $value | replace "$" "$$" | quote }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
