"""The smallest workbooks that hold given cells."""

import io
import zipfile
from xml.sax.saxutils import escape

from skirmish.formats.rosters.reader import column_letters

OOXML = "http://schemas.openxmlformats.org"
MAIN = f'xmlns="{OOXML}/spreadsheetml/2006/main"'
RELATION = f"{OOXML}/officeDocument/2006/relationships"
ODF = " ".join(
    f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in ("office", "table", "text")
)


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return packed.getvalue()


def xlsx(sheets, more=""):
    """`sheets` has rows by a name, which is hidden if it begins with a dot. `more` is XML after each one's rows."""

    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    def relations(*targets):
        listed = "".join(
            f'<Relationship Id="r{at}" Type="{RELATION}/{kind}" Target="{path}"/>'
            for at, (kind, path) in enumerate(targets)
        )
        return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{listed}</Relationships>'

    members, listed = {}, ""
    for at, (name, rows) in enumerate(sheets.items()):
        listed += f'<sheet name="{name}" state="{"hidden" if name[0] == "." else "visible"}" r:id="r{at}"/>'
        data = "".join(
            f'<row r="{number}">'
            + "".join(cell(f"{column_letters(place)}{number}", value) for place, value in enumerate(row) if value != "")
            + "</row>"
            for number, row in enumerate(rows, start=1)
        )
        members[f"xl/worksheets/{at}.xml"] = f"<worksheet {MAIN}><sheetData>{data}{more}</sheetData></worksheet>"
    members["_rels/.rels"] = relations(("officeDocument", "xl/workbook.xml"))
    members["xl/_rels/workbook.xml.rels"] = relations(
        *(("worksheet", f"worksheets/{at}.xml") for at in range(len(sheets)))
    )
    members["xl/workbook.xml"] = f'<workbook {MAIN} xmlns:r="{RELATION}"><sheets>{listed}</sheets></workbook>'
    return zipped(members)


def ods(rows, repeats=1):
    """Each row, and each cell in it, stands `repeats` times."""

    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        attributes = f'table:number-columns-repeated="{repeats}" office:value-type={kind}'
        return f"<table:table-cell {attributes}><text:p>{value}</text:p></table:table-cell>"

    data = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}">{"".join(map(cell, row))}</table:table-row>'
        for row in rows
    )
    body = f'<office:spreadsheet><table:table table:name="Monsters">{data}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f"<office:document-content {ODF}><office:body>{body}</office:body></office:document-content>"
        )
    return packed.getvalue()
