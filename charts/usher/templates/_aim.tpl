{{/* AIM's settings, as variables of the container. */}}
{{- define "usher.aim.env" -}}
{{- with .Values.families.aim }}
{{- $mirrors := list }}
{{- range $host, $url := .registry.mirrors }}
{{- $mirrors = append $mirrors (printf "%s=%s" $host $url) }}
{{- end }}
{{- range $name, $value := dict
  "SYSTEM_NAMESPACE" .systemNamespace
  "DISCOVERY_JOBS" (int .discovery.jobs)
  "DISCOVERY_BACKOFF" .discovery.backoff
  "REGISTRY_MIRRORS" (join "," $mirrors)
  "REGISTRY_PLAIN_HTTP" (join "," .registry.plainHTTP)
  "REGISTRY_ALLOWED_CIDRS" (join "," .registry.allowedCIDRs)
  "REGISTRY_EXTRA_CAS" .registry.extraCAs
  "DOCKER_CONFIG" .registry.dockerConfig
  "DOCKER_HUB_API" .registry.dockerHubAPI
  "GITHUB_API" .registry.githubAPI
}}
{{- if $value }}
- name: USHER_AIM_{{ $name }}
  value: {{ $value | quote }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
