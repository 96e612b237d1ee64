{{/* AIM's settings, as variables of the container. */}}
{{- define "usher.aim.env" -}}
{{- end }}
