#!/usr/bin/env bash
# The commands with which the paper looks up its numbers, and the report's LaTeX tables.
set -euo pipefail
assay=$(realpath "$1")
paper=$(realpath "$(dirname "$0")/../paper")
command -v pdflatex >/dev/null || exit 77
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

mkdir run
cat >run/manifest.json <<'JSON'
{"format": 1, "runs": [{"cpu": {"name": "50% & $_1", "threads": 4}}]}
JSON
cat >run/p.csv <<'CSV'
variant,device,threads,cache,n,family,status,error,median_s,rate,rate_unit,ceiling_fraction,note
fast,cuda,,cold,8,random,pass,0.5,0.00099996,2.5e+09,x,1.042,
fast,cuda,,cold,80,random,pass,2,0.038,1,x,0.051,
fast,cuda,,cold,80,hard,pass,1,12.34,1,x,,
slow,cpu,4,cold,8,random,pass,0,0.004,1,x,,
slow,cpu,4,warm,8,random,pass,0,,,x,,
slow,cpu,4,cold,80,random,fail,9,1,1,x,,
\undefined{ #$%&_^~,cpu,1,cold,8,random,skip,,,,,,[*] <|> \end ε·‖T‖₁
CSV
# Tables need no gnuplot, whose absence is status 3.
PATH=none "$assay" report run >/dev/null 2>&1 || (($? == 3))

# TeX's own account of a box lists its letters, so the PDF need not be read.
typeset_text() {
    printf '%s\n' '\documentclass{article}\usepackage{pieces}\input{run/figures/values}' \
        '\Usual{p}{family=random}\showboxbreadth=999 \showboxdepth=9' \
        '\begin{document}\input{run/figures/p}\Fact{cpu.name}' \
        "\hbox to 0pt{$1}\end{document}" >test.tex
    TEXINPUTS=$paper: pdflatex -interaction=nonstopmode -halt-on-error test.tex >/dev/null || return
    sed -n 's/^\.*\\OT1[^ ]* \(.\).*/\1/p' test.log | tr -d '\n'
}

expect() {
    local found
    found=$(typeset_text "$2")
    [[ $found == *"$1" ]] || { echo "expected $1, found $found" && exit 1; }
}

expect '1.00ms;38.0ms;12.3s;104%;5.1%;4.0;2.0;3;1;[notmeasured];[notmeasured];4' \
    '\Time{p, fast, n=8};\Time{p, fast, n=80};\LongestTime{p, fast, family=*};
    \Share{p, fast, n=8};\Share{p, fast, n=80};\Speedup{p, n=8}{fast}{slow, threads=4};
    \WorstError{p, fast};\Count{p, fast, family=*};\Rows{status=fail};\Time{p, slow, n=80};
    \Speedup{p, n=80}{fast}{slow};\Fact{cpu.threads}'
if grep -q 'pk>' test.log; then
    echo "a bitmap font was used" && exit 1
fi

expect 'A;;' 'A\IfFaster{p, n=8}{fast}{slow}{;}\IfFaster{p, n=8}{slow}{fast}{B}\IfFaster{p, n=80}{fast}{slow}{C};'

if typeset_text '\Time{p, fast}'; then
    echo "a look-up that matches two rows was accepted" && exit 1
fi
grep -q 'Several rows match' test.log

# Each problem, and what is said of its machine, comes from the first folder that has it.
mkdir 'b_2 %' unused
echo '{"format": 1, "runs": [{"cpu": {"threads": 7}}]}' | tee unused/manifest.json >'b_2 %/manifest.json'
head -2 run/p.csv | sed 's/0.00099996/5/' | tee 'b_2 %'/{p,q}.csv >unused/q.csv
PATH=none "$assay" report run 'b_2 %' unused >/dev/null 2>&1 || (($? == 3))
expect '1.00ms;5.00s;run:p,4,1;b_2%:q,7,0;4onb_2%' '\Time{p, fast, n=8};\Time{q, fast};
    \ForEachFolder{\Fact{label}:\Problems,\Fact{cpu.threads},\Rows{status=fail};}
    \Fact{cpu.threads}\OnMachineOf{q}'

# A part's rows and facts do not mix with those of the same problem in the folders.
cp -r 'b_2 %' part
PATH=none "$assay" report part >/dev/null 2>&1 || (($? == 3))
expect '5.00s,7;1.00ms,4' '\InputPart{part}\Time{part/p, fast},\Fact{part/cpu.threads};
    \Time{p, fast, n=8},\Fact{cpu.threads}'

# A table of the user's own is typeset, whatever its labels hold. The smallest TeX Live lacks booktabs.
"$assay" table run p variant=fast family=random --label 'fast=_^ 5% & $' -o own.tex
expect '38.0ms' '\let\toprule\hline \let\midrule\hline \let\bottomrule\hline \input{own}\Time{p, fast, n=80}'

# The paper's claims hold on its results, and one that is false names its rows.
results=$paper/../results/h100
sed -e ':join' -e '/\\$/{N; s/\\\n//; b join}' "$paper/figures.txt" | grep ^claim >claims.txt
"$assay" figures claims.txt "$results" >/dev/null
sed -i 's/--at-least /&1000/' claims.txt
"$assay" figures claims.txt "$results" 2>claims.log && exit 1
grep -q 'gf2-mul.csv:[0-9]*: gf2-mul n=4096 ' claims.log
