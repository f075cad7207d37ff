"""Run by Anki's own Python: imports a package into a collection, and prints what that then holds."""

import json
import sys

from anki.collection import Collection, ImportAnkiPackageRequest

collection = Collection(sys.argv[1])
log = collection.import_anki_package(ImportAnkiPackageRequest(package_path=sys.argv[2])).log
cards = [
    {
        "id": card.id,
        "deck": collection.decks.name(card.did),
        "shown": card.answer(),
        "sounds": len(card.answer_av_tags()),
    }
    for card in map(collection.get_card, collection.find_cards(""))
]
print(json.dumps({"new": len(log.new), "cards": cards}))
collection.close()
