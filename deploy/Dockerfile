# One image for every service. From the top of the repository:
#   docker build -f deploy/Dockerfile -t bura .

# The coach's kernel is compiled for a processor family, not for the machine that builds it, so that
# it loads on every node. x86-64-v3 is any x86 with AVX2. --build-arg CPU=NAME chooses another.
# ENV cannot choose, so the choice goes in a file that Python runs as it starts.
FROM python:3.13-slim-trixie AS processor
ARG TARGETARCH
ARG CPU
RUN if [ "$TARGETARCH" = amd64 ]; then usual=x86-64-v3; else usual=generic; fi && \
    echo "import os; os.environ.setdefault('NUMBA_CPU_NAME', '${CPU:-$usual}')" | tee /processor.pth

FROM processor AS build
ENV NUMBA_CPU_FEATURES=""
ENV UV_PROJECT_ENVIRONMENT=/opt/bura UV_PYTHON_DOWNLOADS=never UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
RUN python -m pip install --no-cache-dir --target /opt/uv "uv>=0.13,<0.14"
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN /opt/uv/bin/uv sync --frozen --no-dev --no-install-project --no-build
COPY . ./
RUN /opt/uv/bin/uv sync --frozen --no-dev --no-editable
RUN install -m 644 /processor.pth /opt/bura/lib/python3.13/site-packages/
RUN /opt/bura/bin/python -c "from bura_coach.engine.warm_up import warm_up; warm_up()"
COPY deploy/read_only_cache.py /opt/bura/lib/python3.13/site-packages/

FROM python:3.13-slim-trixie
COPY --from=build /opt/bura /opt/bura
# A new Docker volume takes its owner from the folder that it is mounted on.
RUN install -d -o 10001 -g 10001 /backups
ENV PATH=/opt/bura/bin:${PATH} BURA_HOST=0.0.0.0 NUMBA_CPU_FEATURES=""
ENV NUMBA_CACHE_LOCATOR_CLASSES=read_only_cache.ReadOnlyCacheLocator
USER 10001:10001
ENTRYPOINT ["bura"]
CMD ["--help"]
