#!/usr/bin/env bash
# run_test.sh CASE: tries a copy of ./run among stand-ins for the installer, the network and the build tools.
# shellcheck disable=SC2016 # The stand-ins' text is expanded when they run.
set -euo pipefail
project=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d -t "run test é.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir bin tools checkout
cp -r "$project"/{run,third_party} checkout
for program in bash basename cat chmod cp dirname env flock fold grep mkdir mv nproc realpath rm sed sha256sum sleep \
  touch uname; do
  ln -s "$(type -P "$program")" bin
done

# stand_in FILE SCRIPT
stand_in() {
  printf '#!/usr/bin/env bash\n%s\n' "$2" >"$1"
  chmod +x "$1"
}
stand_in gridlens 'printf "[%s]" "$PWD" "$@"; exit "${STATUS-0}"'
stand_in tools/ctest 'echo "$GRIDLENS_PTXAS_12"'
stand_in tools/cmake '[[ $1 != --install ]] || echo "$4" >"$HOME/prefix"
  [[ $1 == --build ]] || exit 0
  [[ ! -v BROKEN ]] || { echo "no such header"; exit 1; }
  echo "$4" >"$HOME/target"; echo "ninja: no work to do."; mkdir -p "$2/bin"; cp -n "$HOME/gridlens" "$2/bin" || true'
stand_in bin/micromamba '[[ $1 == create ]] || exit 0
  echo chatter; echo "$5" >>"$HOME/installs"; mkdir "$5" || exit
  [[ ! -v INTERRUPT ]] || kill -KILL $$
  sleep "${DELAY-0}"; cp -r "$HOME/tools" "$5/bin"'
stand_in bin/curl 'cp "$HOME/download" "${*: -2:1}"'

run() { env -u XDG_CACHE_HOME HOME="$scratch" PATH="$scratch/bin" checkout/run "$@" 2>messages; }
expect() { [[ $1 == *"$2"* ]] || { echo "expected \"$2\" in \"$1\"" && cat messages && exit 1; }; }
expect_exactly() { expect "<$1>" "<$2>"; }
expect_installs() { expect_exactly "$(wc -l <installs)" "$1"; }

runs_from_anywhere() {
  expect_exactly "$(run check "my kernel.cu" "")" "[$scratch][check][my kernel.cu][]"
  expect_exactly "$(<target)" gridlens
  expect "$(STATUS=1 run || echo " exit $?")" "exit 1"
}

installs_once() {
  run
  expect "$(<messages)" "imgui="
  expect "$(<messages)" " MB), into"
  run
  expect_exactly "$(<messages)" ""
  expect_installs 2
}

follows_the_package_list() {
  run
  echo "# A comment." >>checkout/third_party/packages.txt
  run
  expect_installs 2
  echo "another=1" >>checkout/third_party/packages.txt
  run
  expect_installs 3
  expect "$(<messages)" configuring
  echo "another=1" >>checkout/third_party/compiler.txt
  run
  expect_installs 4
  expect "$(<messages)" configuring
}

carries_on_after_an_interruption() {
  expect_exactly "$(INTERRUPT=1 run || echo $?)" 2
  expect "$(run list)" "[list]"
}

two_runs_install_once() {
  DELAY=0.3 run first >output &
  expect "$(DELAY=0.3 run second)" "[second]"
  wait $!
  expect "$(<output)" "[first]"
  expect_installs 2
}

reports_a_failed_build() {
  run
  expect_exactly "$(BROKEN=1 run || echo $?)" 2
  expect "$(<messages)" "no such header"
}

fetches_micromamba() {
  mv bin/micromamba download
  expect "$(run list)" "[list]"
  expect "$(<messages)" micromamba-releases
}

refuses_a_false_micromamba() {
  rm bin/micromamba
  echo "<html>Please log in</html>" >download
  expect_exactly "$(run || echo $?)" 2
  expect "$(<messages)" "is not micromamba"
}

installs_with_packages_of_its_own() {
  run install
  expect_exactly "$(<prefix)" "$scratch/.local"
  expect_exactly "$(tail -n 1 installs)" "$scratch/.local/lib/gridlens"
  run install
  expect_installs 3
  echo "another=1" >>checkout/third_party/packages.txt
  run install
  expect_installs 5
  run install elsewhere
  expect_exactly "$(<prefix)" "$scratch/elsewhere"
  expect_exactly "$(run install --prefix /usr || echo $?)" 2
}

tests_get_their_tools() {
  local ptxas
  ptxas=$(run test)
  expect_exactly "$ptxas" "$(tail -n 1 installs)/bin/ptxas"
  expect "$ptxas" cuda-12
  expect_exactly "$(<target)" all
}

"$1"
