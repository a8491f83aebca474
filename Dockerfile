ARG BASE=python:3.11-slim

FROM ${BASE} AS build
# PyPI's torch for Linux brings gigabytes of CUDA. Empty this to use pip's own index.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PATH=/opt/wordlens/bin:$PATH PIP_NO_CACHE_DIR=1
RUN apt-get update && apt-get install -y --no-install-recommends binutils
# Debian 12's own pip rejects some packages on PyTorch's index, so it is upgraded first.
RUN python -m venv --upgrade-deps /opt/wordlens \
    && pip install --no-compile ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} torch==2.13.0
COPY pyproject.toml README.md LICENSE /source/
COPY app /source/app
COPY model /source/model
COPY static /source/static
COPY templates /source/templates
COPY artifacts /source/artifacts
RUN pip install --no-compile /source && pip uninstall -y pip

# Drop tests, headers, debug symbols and all of Plotly but its script.
# strip can break a library that was patched for its wheel, so it runs only where it was tried.
RUN cd /opt/wordlens/lib/python3*/site-packages \
    && rm -rf torch/include torch/test \
    && find torch/bin plotly -type f ! -name torch_shm_manager ! -name plotly.min.js \
        ! -iname '*licen*' -delete \
    && find networkx numba scipy sklearn sympy -name tests -prune -exec rm -r {} + \
    && if [ "$(uname -m)" = x86_64 ]; then \
        strip --strip-unneeded torch/lib/libtorch_*.so llvmlite/binding/*.so uvloop/*.so; fi

# A folder of the build context that holds NLTK's data. What it lacks is downloaded.
ARG NLTK_FROM=nltk_data
ARG WITH_GPT2=yes
ENV NLTK_DATA=/opt/nltk_data HF_HUB_CACHE=/opt/models
# COPY must match something, so the licence goes along in case there is no such folder.
COPY LICENSE ${NLTK_FROM}* /opt/nltk_data/
RUN rm /opt/nltk_data/LICENSE && mkdir /opt/models && chmod -R u=rwX,go=rX /opt/nltk_data \
    && if [ "$WITH_GPT2" = yes ]; then wordlens fetch; else wordlens fetch --no-models; fi

# The server cannot save bytecode, so use it once: Python compiles just the modules that it needs.
# This also stops the build if too much was dropped.
RUN python -m compileall -q /opt/wordlens/lib/python3*/site-packages/wordlens \
    && wordlens train --corpus carroll-alice --steps 1 --name trial && wordlens check --port 0 \
    && NUMBA_CACHE_DIR=/tmp python -c "import chardet, ftfy, mammoth, markdown_it, pypdfium2, \
pysubs2, python_calamine, sentence_transformers, trafilatura, umap, uvloop; \
from transformers import AutoModelForCausalLM, AutoTokenizer, BertModel, GPT2LMHeadModel, GPT2Tokenizer"

FROM ${BASE}
RUN useradd --create-home --uid 1000 wordlens && install -d -o wordlens -g wordlens /data
COPY --from=build /opt/wordlens /opt/wordlens
COPY --from=build /opt/nltk_data /opt/nltk_data
COPY --from=build --chown=1000:1000 /opt/models /opt/models
COPY LICENSE model/shipping/NOTICES.txt static/plotly-notices.txt /usr/share/doc/wordlens/
ENV PATH=/opt/wordlens/bin:$PATH WORDLENS_HOME=/data NLTK_DATA=/opt/nltk_data \
    HF_HUB_CACHE=/opt/models NUMBA_CACHE_DIR=/data/.numba
USER 1000
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-m", "wordlens.app.cli.health", "1"]
ENTRYPOINT ["wordlens", "serve", "--host", "0.0.0.0", "--no-browser"]
