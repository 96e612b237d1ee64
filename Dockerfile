# A static `usher` in an otherwise empty image. docs/install.md says how to build and push it.

ARG RUST_IMAGE=rust:1.95-bookworm

FROM ${RUST_IMAGE} AS build
WORKDIR /src
COPY . .
# Naming the target keeps crt-static away from procedural macros, which must stay dynamic libraries.
# Since glibc 2.34 a static binary resolves names through /etc/hosts and DNS without loading any library.
# Packed relocations, which save 1.5 MB of file and of memory, need 2.36.
RUN target="$(rustc --print host-tuple)" \
    && RUSTFLAGS="-C target-feature=+crt-static -C link-arg=-Wl,-z,pack-relative-relocs" \
        cargo build --release --locked --no-default-features --package usher --target "$target" \
    && cp "${CARGO_TARGET_DIR:-target}/$target/release/usher" /usher

FROM scratch
LABEL org.opencontainers.image.title="Usher" \
      org.opencontainers.image.description="An operator and admission server for AI workloads on Kubernetes" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --from=build /usher /usher
# Numeric, so that the kubelet can verify runAsNonRoot.
USER 65532:65532
EXPOSE 8080 9443
ENTRYPOINT ["/usher"]
CMD ["serve"]
