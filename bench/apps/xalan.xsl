<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html" indent="yes"/>
  <xsl:key name="shelf" match="book" use="@shelf"/>

  <xsl:template match="catalogue">
    <html>
      <xsl:for-each select="book[generate-id() = generate-id(key('shelf', @shelf)[1])]">
        <xsl:sort select="@shelf" data-type="number"/>
        <h2>
          <xsl:value-of select="concat(@shelf, ': ', format-number(sum(key('shelf', @shelf)/price), '#,##0.00'))"/>
        </h2>
        <xsl:apply-templates select="key('shelf', @shelf)">
          <xsl:sort select="price" data-type="number" order="descending"/>
        </xsl:apply-templates>
      </xsl:for-each>
    </html>
  </xsl:template>

  <xsl:template match="book">
    <p id="{@id}" class="rank{count(../book[price &gt; current()/price])}">
      <xsl:number format="i. "/>
      <xsl:call-template name="initials">
        <xsl:with-param name="text" select="concat(normalize-space(title), ' ')"/>
      </xsl:call-template>
      <xsl:apply-templates select="about/node()"/>
      <a href="#{@see}"><xsl:value-of select="//book[@id = current()/@see]/title"/></a>
    </p>
  </xsl:template>

  <xsl:template match="em">
    <xsl:copy-of select="."/>
  </xsl:template>

  <xsl:template name="initials">
    <xsl:param name="text"/>
    <xsl:if test="$text">
      <xsl:value-of select="translate(substring($text, 1, 1), 'abcdefghijklm', 'ABCDEFGHIJKLM')"/>
      <xsl:call-template name="initials">
        <xsl:with-param name="text" select="substring-after($text, ' ')"/>
      </xsl:call-template>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
