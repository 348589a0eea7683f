# One image for every service. From the top of the repository:
#   docker build -f deploy/Dockerfile -t bura .

# The coach's kernel is compiled for this processor family, not for the machine that builds it, so
# that it loads on every node. x86-64-v3 is any x86 with AVX2. On Arm, pass --build-arg CPU=generic.
ARG CPU=x86-64-v3

FROM python:3.13-trixie AS build
ARG CPU
ENV UV_PROJECT_ENVIRONMENT=/opt/bura UV_PYTHON_DOWNLOADS=never UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
ENV NUMBA_CPU_NAME=${CPU} NUMBA_CPU_FEATURES=""
RUN python -m pip install --no-cache-dir --target /opt/uv "uv>=0.13,<0.14"
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN /opt/uv/bin/uv sync --frozen --no-dev --no-install-project
COPY . ./
RUN /opt/uv/bin/uv sync --frozen --no-dev --no-editable
RUN /opt/bura/bin/python -c "from bura_coach.engine.warm_up import warm_up; warm_up()"
COPY deploy/read_only_cache.py /opt/bura/lib/python3.13/site-packages/

FROM python:3.13-slim-trixie
ARG CPU
COPY --from=build /opt/bura /opt/bura
ENV PATH=/opt/bura/bin:${PATH} BURA_HOST=0.0.0.0
ENV NUMBA_CPU_NAME=${CPU} NUMBA_CPU_FEATURES=""
ENV NUMBA_CACHE_LOCATOR_CLASSES=read_only_cache.ReadOnlyCacheLocator
USER 10001:10001
ENTRYPOINT ["bura"]
CMD ["--help"]
