"""Croissant 1.0 metadata, with which ML tools load an unpacked release: https://mlcommons.org/croissant/1.0"""

from collections.abc import Sequence
from typing import Any

from catalogue.models import Release
from catalogue.releases.columns import MANIFEST_COLUMNS, POINT_COLUMNS
from catalogue.tables import Column

TERMS = (
    *("citeAs", "column", "equivalentProperty", "extract", "field", "fileProperty", "fileObject", "fileSet", "format"),
    *("includes", "isLiveDataset", "jsonPath", "key", "md5", "parentField", "path", "recordSet", "references"),
    *("regex", "repeated", "replace", "samplingRate", "separator", "source", "subField", "transform"),
)
CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in TERMS},
}
TYPES = {"double": "sc:Float", "long": "sc:Integer", "boolean": "sc:Boolean"}
MEDIA_TYPES = {"csv": "text/csv", "parquet": "application/x-parquet", "vot": "application/x-votable+xml"}


def croissant(release: Release, about: dict[str, Any], checksums: dict[str, str]) -> dict[str, Any]:
    files = [
        {
            "@type": "cr:FileObject",
            "@id": name,
            "name": name,
            "contentUrl": name,
            "encodingFormat": MEDIA_TYPES[name.rpartition(".")[2]],
            "sha256": sha256,
        }
        for name, sha256 in checksums.items()
    ]
    curves = _record_set("curves", "Each light curve, with its label.", "manifest.parquet", MANIFEST_COLUMNS)
    return {
        "@context": CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": release.filename.removesuffix(".zip"),
        "description": f"{release.title}. {about['abstract']}",
        "url": release.url,
        "version": f"{release.number}.0.0",
        "datePublished": f"{release.created:%Y-%m-%d}",
        "license": about["licence_url"],
        "citeAs": release.citation,
        "keywords": about["keywords"],
        "creator": [{"@type": "sc:Person", "name": name} for name in about["creators"]],
        "publisher": {"@type": "sc:Organization", "name": release.publisher},
        "distribution": files,
        "recordSet": [
            curves | {"key": {"@id": "curves/curve"}},
            _record_set("points", "Each measurement, as it was contributed.", "points.parquet", POINT_COLUMNS),
        ],
    }


def _record_set(name: str, description: str, file: str, columns: Sequence[Column]) -> dict[str, Any]:
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"{name}/{column.name}",
            "name": column.name,
            "description": f"{column.description} Unit: {column.unit}." if column.unit else column.description,
            "dataType": TYPES.get(column.datatype, "sc:Text"),
            "source": {"fileObject": {"@id": file}, "extract": {"column": column.name}},
        }
        for column in columns
    ]
    return {"@type": "cr:RecordSet", "@id": name, "name": name, "description": description, "field": fields}
