FROM debian:12
COPY . /usr/src/stackgrade
RUN cd /usr/src/stackgrade && rm -rf build && scripts/setup && cmake --install build \
 && apt-get install -y --no-install-recommends gdb man-db bash-completion ca-certificates \
      openssh-client \
 && cd / && rm -rf /usr/src/stackgrade /var/lib/apt/lists/* \
 && useradd --create-home --shell /bin/bash student \
 && install -d -o student -g student /home/student/.cache
USER student
WORKDIR /home/student
