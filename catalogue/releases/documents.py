"""What a release says about itself: datasheet, licence, changes, and metadata for citation, deposit and loading."""

import json
from typing import Any

import yaml
from django.template.loader import render_to_string

from catalogue.models import Release
from catalogue.releases.columns import MANIFEST_COLUMNS
from catalogue.releases.croissant import croissant
from submissions.terms import LICENCE_ID, LICENCE_URL

KEYWORDS = ["eclipsing binary stars", "light curves", "morphological classification", "machine learning"]


def documents(
    release: Release, previous: Release | None, summary: dict[str, Any], people: list[str], checksums: dict[str, str]
) -> dict[str, str]:
    """Each file's text, by its name."""
    about = {
        "release": release,
        "previous": previous,
        "summary": summary,
        "creators": people or [release.publisher],
        "keywords": KEYWORDS,
        "abstract": _abstract(summary),
        "licence_url": LICENCE_URL,
        "columns": MANIFEST_COLUMNS,
    }
    texts = {name: render_to_string(f"catalogue/release/{name}", about) for name in ("README.md", "CHANGES.md")}
    return texts | {
        "LICENSE.txt": render_to_string("catalogue/release/LICENSE.txt", about),
        "CITATION.cff": yaml.safe_dump(_citation_file(release, about), allow_unicode=True, sort_keys=False),
        "croissant.json": json.dumps(croissant(release, about, checksums), ensure_ascii=False, indent=2),
        "datacite.json": json.dumps(_datacite(release, previous, about), ensure_ascii=False, indent=2),
    }


def _abstract(summary: dict[str, Any]) -> str:
    synthetic = f" Of the stars, {summary['synthetic']:,} are synthetic." if summary["synthetic"] else ""
    terms = " Some of the photometry keeps the terms of its source: see LICENSE.txt." if summary["terms"] else ""
    return (
        f"{summary['curves']:,} light curves of {summary['stars']:,} stars, each labelled as a contact, semi-detached "
        "or detached binary, or as not eclipsing, with the evidence for the label, an ephemeris, and a split by star "
        f"into training and test sets.{synthetic}{terms}"
    )


def _citation_file(release: Release, about: dict[str, Any]) -> dict[str, Any]:
    """Citation File Format 1.2.0. A credit is one free name, which that format calls an entity's."""
    return {
        "cff-version": "1.2.0",
        "message": "If you use these data, please cite them, and the references in manifest.csv that you rely on.",
        "type": "dataset",
        "title": release.title,
        "abstract": about["abstract"],
        "authors": [{"name": name} for name in about["creators"]],
        "version": str(release.number),
        "date-released": f"{release.created:%Y-%m-%d}",
        "license": LICENCE_ID,
        "url": release.url,
        "keywords": KEYWORDS,
    }


def _datacite(release: Release, previous: Release | None, about: dict[str, Any]) -> dict[str, Any]:
    """The attributes of a DOI in DataCite's schema 4.5. The depositor adds the prefix."""
    ours = {
        "rights": "Creative Commons Attribution 4.0 International",
        "rightsUri": LICENCE_URL,
        "rightsIdentifier": LICENCE_ID,
        "rightsIdentifierScheme": "SPDX",
    }
    theirs = dict.fromkeys(f"Photometry of {t['source']}: {t['licence']}" for t in about["summary"]["terms"])
    earlier = [previous.url] if previous else []
    return {
        "types": {"resourceTypeGeneral": "Dataset", "resourceType": "Labelled light curves"},
        "titles": [{"title": release.title}],
        "creators": [{"name": name} for name in about["creators"]],
        "publisher": {"name": release.publisher},
        "publicationYear": str(release.created.year),
        "dates": [{"date": f"{release.created:%Y-%m-%d}", "dateType": "Issued"}],
        "version": str(release.number),
        "url": release.url,
        "language": "en",
        "subjects": [{"subject": keyword} for keyword in KEYWORDS],
        "descriptions": [{"description": about["abstract"], "descriptionType": "Abstract"}],
        "formats": ["application/zip"],
        "rightsList": [ours, *({"rights": terms} for terms in theirs)],
        "relatedIdentifiers": [
            {"relatedIdentifier": url, "relatedIdentifierType": "URL", "relationType": "IsNewVersionOf"}
            for url in earlier
        ],
        "schemaVersion": "http://datacite.org/schema/kernel-4",
    }
