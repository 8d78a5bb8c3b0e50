<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="ground" tilewidth="64" tileheight="56" tilecount="9" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0">
  <image width="64" height="56" source="clear.png"/>
 </tile>
 <tile id="1">
  <image width="64" height="56" source="Forest.png"/>
 </tile>
 <tile id="2" type="water">
  <image width="64" height="56" source="tile.png"/>
 </tile>
 <tile id="3" type="Town">
  <image width="64" height="56" source="a.png"/>
 </tile>
 <tile id="4" type="green">
  <properties>
   <property name="terrain" value="swamp"/>
  </properties>
  <image width="64" height="56" source="b.png"/>
 </tile>
 <tile id="5" type="beach">
  <image width="64" height="56" source="c.png"/>
 </tile>
 <tile id="6" type="crater">
  <image width="64" height="56" source="d.png"/>
 </tile>
 <tile id="7" type="1">
  <image width="64" height="56" source="one.png"/>
 </tile>
 <tile id="8">
  <properties>
   <property name="height" type="int" value="2"/>
  </properties>
  <image width="64" height="56" source="two.png"/>
 </tile>
</tileset>
