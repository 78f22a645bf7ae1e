# Reads the CSV named by input into memory. Row 0 is the header.
# Defines rows, columns, text(row, column), number(row, column) and column_of(name).

set encoding utf8
set datafile separator comma
set datafile commentschars ""

csv = plain_path(input)
stats csv using (0) name "csv" nooutput
columns = csv_columns

# Past the end of a short line, such as the rest of a note, strcol gives a number.
array Cells[int(csv_records) * columns]
rows = -1
stats csv using (rows = rows + 1, \
    sum [c = 1:columns] (Cells[rows * columns + c] = "" . strcol(c), 0)) nooutput

BYTE_ORDER_MARK = "\357\273\277"
if (Cells[1][1:1] eq BYTE_ORDER_MARK) {
    Cells[1] = Cells[1][2:*]
}

# gnuplot refuses "1e-06" as a number but takes "1.e-06".
with_point(s) = (mark = strstrt(s, "e") + strstrt(s, "E"), \
    mark && !strstrt(s, ".") ? s[1:mark - 1] . "." . s[mark:*] : s)

larger(a, b) = a > b ? a : b
smaller(a, b) = a < b ? a : b

# A column that is not there is column 0, whose text is empty and whose numbers are 0.
text(row, c) = c > 0 ? Cells[row * columns + c] : ""
number(row, c) = text(row, c) eq "" ? 0.0 : real(with_point(text(row, c)))
column_of(name) = int(sum [c = 1:columns] (text(0, c) eq name ? c : 0))
