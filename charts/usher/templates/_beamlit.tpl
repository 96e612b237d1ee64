{{/* Beamlit's settings, as variables of the container. */}}
{{- define "usher.beamlit.env" -}}
{{- end }}
