"""A textbook of three chapters with objectives, key terms, worked examples, exercises and a key at the back."""

from io import BytesIO

from PIL import Image

from tests.support.documents import write_epub

FLIGHT = """<h1>Chapter 1: Flight</h1><h2>1.1 Groundspeed</h2>
<h3>Learning Objectives</h3><p>By the end of this section, you will be able to:</p>
<ul><li>Calculate the groundspeed of a bee from distance and time.</li></ul>
<p>The rate at which a bee covers ground is called <b>groundspeed</b>. To find it, divide the distance that she flies
by the time that she takes, as Figure 1.1 shows. Moving air that pushes against a flying bee is a <b>headwind</b>.</p>
<figure><img src="bee.png" alt="A bee over a meadow"/><figcaption>Figure 1.1 A forager on her way.</figcaption></figure>
<div class="example"><h3>Example 1.1 Calculating Groundspeed</h3>
<p>A forager flies 840 metres in 120 seconds. What is her groundspeed?</p>
<h4>Strategy</h4><p>We know the distance and the time, so we divide the one by the other.</p>
<h4>Solution</h4><p>Dividing 840 metres by 120 seconds gives a groundspeed of 7.0 m/s.</p>
<h4>Discussion</h4><p>That is about as fast as a cyclist rides through a town.</p></div>
<h3>Glossary</h3><dl><dt>groundspeed</dt><dd>the rate at which a bee covers ground</dd>
<dt>headwind</dt><dd>moving air that pushes against a flying bee</dd></dl>
<h3>Section Summary</h3><p>A bee is slowed by the wind and by what she carries.</p>
<h3>Exercises</h3>
<p><b>1.</b> The bee in Figure 1.1 flies 600 metres in 100 seconds. Calculate her groundspeed.</p>
<p><b>2.</b> A scout flies 450 metres in 90 seconds. Calculate her groundspeed.</p>
<p><b>3.</b> A drone flies 330 metres in 60 seconds. Calculate his groundspeed.</p>
<p><b>4.</b> A queen flies 180 metres in 40 seconds. Calculate her groundspeed.</p>
<p><b>5.</b> Why does a headwind make the journey home take longer?</p>"""
COMB = """<h1>Chapter 2: Comb</h1><h2>2.1 Building</h2>
<p>The sticky resin with which bees seal gaps in the hive is called <b>propolis</b>. The gap that bees leave open as a
passage between two combs is called <b>beespace</b>.</p>
<h3>Glossary</h3><dl><dt>propolis</dt><dd>the sticky resin with which bees seal gaps in the hive</dd>
<dt>beespace</dt><dd>the gap that bees leave open as a passage between two combs</dd></dl>
<h3>Exercises</h3>
<p><b>1.</b> Where do bees gather the resin for propolis?</p>
<ol type="A"><li>from puddles</li><li>from tree buds</li><li>from other hives</li></ol>
<p><b>2.</b> How wide is the beespace between combs?</p>
<ol type="A"><li>as wide as a hair</li><li>as wide as a hand</li><li>as wide as two bees</li></ol>
<p><b>3.</b> In which season do bees use most propolis?</p>
<ol type="A"><li>in autumn</li><li>in spring</li><li>in midwinter</li></ol>"""
WINTER = """<h1>Chapter 3: Winter</h1><h2>3.1 Keeping Warm</h2>
<p>The tight ball that bees form to share their heat is called a <b>cluster</b>. The sugar paste that a keeper feeds
to a hungry colony is called <b>fondant</b>.</p>
<h3>Glossary</h3><dl><dt>cluster</dt><dd>the tight ball that bees form to share their heat</dd>
<dt>fondant</dt><dd>the sugar paste that a keeper feeds to a hungry colony</dd></dl>
<h3>Exercises</h3>
<p><b>1.</b> Which bee stays at the centre of the cluster?</p>
<ol type="A"><li>the queen</li><li>a drone</li><li>a guard</li></ol>
<p><b>2.</b> When does a keeper put fondant on a hive?</p>
<ol type="A"><li>when it swarms</li><li>when its stores run low</li><li>when it rains</li></ol>"""
KEY = """<h1>Answer Key</h1><h2>Chapter 1</h2>
<p><b>1.</b> 6.0 m/s</p><p><b>2.</b> 5.0 m/s</p><p><b>3.</b> 5.5 m/s</p><p><b>4.</b> 4.5 m/s</p>
<h2>Chapter 2</h2><p><b>1.</b> B</p><p><b>2.</b> C</p><p><b>3.</b> A</p>
<h2>Chapter 3</h2><p><b>1.</b> A</p><p><b>2.</b> B</p>"""


def write_course_epub(path):
    Image.new("RGB", (90, 60), "gold").save(picture := BytesIO(), "PNG")
    chapters = {"one.xhtml": FLIGHT, "two.xhtml": COMB, "three.xhtml": WINTER, "key.xhtml": KEY}
    return write_epub(path, chapters, others={"book/text/bee.png": picture.getvalue()})


TERMS = ("groundspeed", "headwind")
EXAMPLE = (*TERMS, "divide them", "7 m/s")  # up to the first exercise
FIRST_CHAPTER = (*EXAMPLE, "6 m/s")
