"""A route is shown by its declaration, as each framework writes one."""

import pytest

from yat.connectors.code.source_code import working_lines
from yat.rules.project.work_evidence import WorkItem, find_in_work


def is_shown(thing, file, source, wording="It has these routes"):
    code = "\n".join(working_lines(file, source))
    return find_in_work([thing], [WorkItem(file, code, not code, code)], wording)[0].is_shown


@pytest.mark.parametrize(
    ("thing", "file", "source"),
    [
        ("GET /orders", "app.py", '@app.route("/orders")\ndef all():\n    return db.all()'),
        ("POST /orders", "app.py", "@bp.route('/orders', methods=['GET', 'POST'])\ndef all():\n    return db.all()"),
        ("PUT /orders/{id}", "a.py", 'r = APIRouter(prefix="/orders")\n@r.put("/{pk}")\ndef one(pk):\n    save(pk)'),
        ("orders", "shop/urls.py", 'router.register(r"orders", views.OrderViewSet)'),
        ("POST /orders", "orders/urls.py", 'urlpatterns = [\n    path("", views.index),\n]'),
        ("orders", "routes/orders.js", "router.get('/', async (req, res) => {\n  res.json(await all());\n});"),
        ("POST /orders", "app.js", "app.route('/orders')\n  .get(list)\n  .post(create);"),
        ("orders", "server.js", "if (req.url === '/orders') {\n  send(res);\n}"),
        ("orders", "a.ts", "@Controller('orders')\nclass A {\n  @Get()\n  all() {\n    return db.all();\n  }\n}"),
        ("POST /orders", "app/api/orders/route.ts", "export async function POST(request) {\n  return save();\n}"),
        ("orders", "pages/api/orders.js", "export default function handler(req, res) {\n  res.json(all());\n}"),
        ("GET /orders", "A.java", '@RequestMapping("/orders")\nclass A {\n  @GetMapping\n  All all() { return x; }\n}'),
        ("orders", "OrdersController.cs", "[HttpGet]\npublic All Get() => db.All();"),
        ("DELETE /orders/:id", "config/routes.rb", "resources :orders"),
        ("orders", "routes/api.php", "<?php\nRoute::apiResource('orders', OrderController::class);"),
        ("POST /orders", "main.go", 'mux.HandleFunc("POST /orders", create)'),
        ("log in", "main.go", 'r.POST("/login", enter)'),
    ],
)
def test_a_declaration_shows_a_route(thing, file, source):
    assert is_shown(thing, file, source)


@pytest.mark.parametrize(
    ("thing", "file", "source"),
    [
        ("POST /orders", "app.py", '@app.route("/orders")\ndef all():\n    return db.all()'),
        ("/orders/{id}", "app.py", '@app.route("/orders")\ndef all():\n    return db.all()'),
        ("orders", "app.py", '@app.route("/orders")\ndef all():\n    return jsonify({"message": "soon"}), 501'),
        ("orders", "models.py", 'image = Column(default="/static/orders/none.png")'),
        ("orders", "orders/apps.py", "class OrdersConfig(AppConfig):\n    name = 'orders'"),
        ("orders", "shop/urls.py", 'urlpatterns = [\n    path("orders/", include("orders.urls")),\n]'),
        ("orders", "routes/orders.js", "const router = express.Router();\nmodule.exports = router;"),
        ("orders", "app.js", "app.use('/orders', require('./routes/orders'));"),
        ("orders", "models/order.js", "module.exports = mongoose.model('order', schema);"),
        ("orders", "page.js", "const reply = await axios.get('/orders', options);"),
        ("orders", "tests/test_shop.py", 'reply = app.post("/orders", json=order)'),
    ],
)
def test_nothing_else_does(thing, file, source):
    assert not is_shown(thing, file, source)


def test_an_api_is_held_to_routes_once_it_has_one_and_tests_are_sought_in_tests():
    code = '@app.get("/users")\norders = []'
    pieces = [WorkItem("app.py", code, False, code), WorkItem("test_app.py", "def test_orders():", False, "x")]
    shown = [
        [seen.is_shown for seen in find_in_work(["users", "orders"], pieces, wording)]
        for wording in ("Build the API", "Store them", "Write tests for the routes")
    ]
    assert shown == [[True, False], [True, True], [False, True]]
