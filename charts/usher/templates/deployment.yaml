apiVersion: apps/v1
kind: Deployment
metadata:
  name: usher
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "usher.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  # kube-proxy learns of a ready pod a moment late. This keeps `helm --wait` and a rollout from running ahead of it.
  minReadySeconds: 3
  # The webhooks fail closed, so a replica stops only once its successor is ready.
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      {{- include "usher.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "usher.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: usher
      # The Service's link variables would be named USHER_*, like Usher's own settings.
      enableServiceLinks: false
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      containers:
        - name: usher
          image: {{ include "usher.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --namespace={{ .Release.Namespace }}
            - --families={{ include "usher.families" . }}
            - --log-format={{ .Values.log.format }}
            {{- with .Values.certificates.caLifetime }}
            - --ca-lifetime={{ . }}
            {{- end }}
            {{- with .Values.certificates.lifetime }}
            - --certificate-lifetime={{ . }}
            {{- end }}
            {{- with .Values.certificates.overlap }}
            - --certificate-overlap={{ . }}
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            # The replica's identity in the Lease.
            - name: HOSTNAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: USHER_LOG
              value: {{ .Values.log.filter | quote }}
            - name: ENFORCE_KAIWO_ON_GPU_WORKLOADS
              value: {{ .Values.families.kaiwo.enforceOnGpuWorkloads | quote }}
            {{- if .Values.families.aim.enabled }}
            {{- include "usher.aim.env" . | trim | nindent 12 }}
            {{- end }}
            {{- if .Values.families.beamlit.enabled }}
            {{- include "usher.beamlit.env" . | trim | nindent 12 }}
            {{- end }}
            {{- if .Values.families.codeflare.enabled }}
            {{- include "usher.codeflare.env" . | trim | nindent 12 }}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - name: webhooks
              containerPort: 9443
            - name: admin
              containerPort: 8080
          readinessProbe:
            httpGet:
              path: /readyz
              port: admin
            periodSeconds: 3
            timeoutSeconds: 3
          livenessProbe:
            httpGet:
              path: /healthz
              port: admin
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            {{- toYaml .Values.securityContext | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          {{- with .Values.extraVolumeMounts }}
          volumeMounts:
            {{- toYaml . | nindent 12 }}
          {{- end }}
      {{- with .Values.extraVolumes }}
      volumes:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "usher.selectorLabels" $ | nindent 14 }}
        {{- end }}
        {{- end }}
      {{- range $key, $value := pick .Values "affinity" "imagePullSecrets" "nodeSelector" "priorityClassName" "tolerations" }}
      {{- if $value }}
      {{- dict $key $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
