import flask

app = flask.Flask(__name__)
app.add_url_rule("/", "index", lambda: flask.render_template("index.html", word="HELLO"))


def check():
    return app.test_client().get("/").text
