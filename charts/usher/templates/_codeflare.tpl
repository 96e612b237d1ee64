{{/* CodeFlare's settings, as variables of the container. */}}
{{- define "usher.codeflare.env" -}}
{{- end }}
